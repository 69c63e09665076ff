import path from 'node:path';

/** What a run takes from its surroundings. Handed in, so that a test can stand for any machine. */
export interface Host {
  env: Readonly<Record<string, string | undefined>>;
  platform: NodeJS.Platform;
  home: string;
  cwd: string;
  /** The absolute paths of Node and of this package's launcher. */
  self: readonly [node: string, launcher: string];
}

export function currentHost(packageRoot: string): Host {
  return {
    env: process.env,
    platform: process.platform,
    home: path.resolve(process.getBuiltinModule('node:os').homedir()),
    cwd: process.cwd(),
    self: [process.execPath, path.join(packageRoot, 'bin', 'run.js')],
  };
}

/** The folder that a variable names, or the usual one when it is unset or empty. */
export function folderFrom(host: Host, variable: string, ...usual: string[]): string {
  const value = host.env[variable];
  return value ? path.resolve(host.cwd, value) : path.join(host.home, ...usual);
}
