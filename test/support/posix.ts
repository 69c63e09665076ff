/** For signals and process groups, which Windows lacks. */
export const posixTest = process.platform === 'win32' ? test.skip : test;
