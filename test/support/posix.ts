/** For signals, process groups and POSIX paths, which Windows lacks. */
export const posixTest = process.platform === 'win32' ? test.skip : test;
