import path from 'node:path';
import { repository } from '../../support/sandbox.mjs';

/** A script in test/servers/programs. */
export const ourProgram = (name: string) => path.join(repository, 'test/servers/programs', `${name}.mjs`);

/** The programs of the pinned packages. */
export const PROGRAMS = path.join(repository, 'test/servers/node_modules/.bin');

export function suiteNode(): string {
  if (process.env.NEWER_NODE) return path.resolve(process.env.NEWER_NODE);
  if (Number.parseInt(process.versions.node, 10) >= 22) return process.execPath;
  throw new Error('The conformance suite needs Node 22 or later. Set NEWER_NODE to the path of such a `node`.');
}
