// Asks git about a file, in a repository that may be a stranger's: nothing that its configuration names may run.
import fs from 'node:fs';
import path from 'node:path';
import type { Host } from './host.js';
import { findProgram, withoutNpmBin } from './programs.js';

export type Tracking = 'tracked' | 'untracked' | 'outside' | 'no-git' | 'refused';

const TIMEOUT_MS = 5000;
const OPTIONS = [
  '--no-pager',
  '--literal-pathspecs',
  // Empty, because git before 2.36 takes "false" for the name of a program.
  ...['-c', 'core.fsmonitor='],
  ...['-c', 'core.hooksPath=/dev/null'],
  // A clone can bring a folder that passes for a bare repository.
  ...['-c', 'safe.bareRepository=explicit'],
];
/** A partial clone fetches what it lacks, through a program that it names. Older git knows only the second of these. */
const NO_FETCH = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };

/** How the nearest repository above a real path stands to it. */
export function trackingOf(host: Host, file: string): Tracking {
  const root = repositoryAbove(file);
  if (!root) return 'outside';
  const git = findProgram(withoutNpmBin(host), 'git');
  if (!git) return 'no-git';
  // Inside a git hook, variables such as GIT_DIR would point at another repository.
  const inherited = Object.entries(host.env).filter(([name]) => !name.startsWith('GIT_'));
  const { status, stdout } = process
    .getBuiltinModule('node:child_process')
    .spawnSync(git, [...OPTIONS, 'ls-files', '--', path.relative(root, file)], {
      cwd: root,
      env: { ...Object.fromEntries(inherited), ...NO_FETCH, GIT_CEILING_DIRECTORIES: path.dirname(root) },
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: TIMEOUT_MS,
      killSignal: 'SIGKILL',
    });
  if (status !== 0) return 'refused';
  return stdout.length > 0 ? 'tracked' : 'untracked';
}

function repositoryAbove(file: string): string | undefined {
  const folder = path.dirname(file);
  if (folder === file) return undefined;
  return fs.existsSync(path.join(folder, '.git')) ? folder : repositoryAbove(folder);
}
