import fs from 'node:fs';
import path from 'node:path';
import type { Host } from './host.js';

/** The folders of a PATH. Relative ones are left out: they would let the working folder supply a program. */
export function pathFolders(searchPath: string | undefined): string[] {
  return [...new Set(searchPath?.split(path.delimiter))].filter((folder) => path.isAbsolute(folder));
}

/** A copy of `process.env` no longer ignores the case of names on Windows, so there they become capitals. */
export function withPath(host: Host, searchPath: string): Host {
  if (host.platform !== 'win32') return { ...host, env: { ...host.env, PATH: searchPath } };
  const env = Object.entries(host.env).map(([name, value]) => [name.toUpperCase(), value]);
  return { ...host, env: { ...Object.fromEntries(env), PATH: searchPath } };
}

/** npm and npx put this folder of a project first on PATH. */
export function isNpmBin(folder: string): boolean {
  return path.resolve(folder).endsWith(path.join('node_modules', '.bin'));
}

/** The folders of a PATH, less those from which npm lets a project supply a program. */
export function foldersWithoutNpmBin(searchPath: string | undefined): string[] {
  return pathFolders(searchPath).filter((folder) => !isNpmBin(folder));
}

/** The host with such a PATH, so that under npm or npx a project cannot supply a program that we run. */
export function withoutNpmBin(host: Host): Host {
  return withPath(host, foldersWithoutNpmBin(host.env.PATH).join(path.delimiter));
}

/** Looks a program up as a shell would, without starting anything. */
export function findProgram(host: Host, name: string): string | undefined {
  const windows = host.platform === 'win32';
  const extensions = windows ? (host.env.PATHEXT ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';') : [''];
  const endings = extensions.includes(path.extname(name).toLowerCase()) ? [''] : extensions;
  const folders = path.basename(name) === name ? pathFolders(host.env.PATH) : [host.cwd];
  for (const folder of folders) {
    for (const ending of endings) {
      const file = path.resolve(folder, name + ending);
      if (!fs.existsSync(file)) continue;
      const stat = fs.statSync(file);
      if (stat.isFile() && (windows || stat.mode & 0o111)) return file;
    }
  }
  return undefined;
}
