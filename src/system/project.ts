import fs from 'node:fs';
import path from 'node:path';
import { realPath } from './files.js';
import type { Host } from './host.js';

export interface Project {
  /** The real path of the current git worktree, else of the working folder. */
  root: string;
  /** The root of the main worktree. Local scope belongs to it, as in Claude Code. */
  mainRoot: string;
}

/** There is no project in the home folder, even when that is a repository of dotfiles. */
export function findProject(host: Host): Project | undefined {
  const home = realPath(host.home);
  const start = realPath(host.cwd);
  if (start === home) return undefined;
  for (let folder = start; folder !== home; folder = path.dirname(folder)) {
    const git = fs.statSync(path.join(folder, '.git'), { throwIfNoEntry: false });
    if (git) return { root: folder, mainRoot: git.isFile() ? mainWorktree(folder) : folder };
    if (folder === path.dirname(folder)) break;
  }
  return { root: start, mainRoot: start };
}

function mainWorktree(root: string): string {
  const follow = (file: string, prefix = ''): string =>
    realPath(path.resolve(path.dirname(file), fs.readFileSync(file, 'utf8').trim().slice(prefix.length)));
  const pointer = path.join(root, '.git');
  const gitFolder = follow(pointer, 'gitdir: ');
  const [common, back] = [path.join(gitFolder, 'commondir'), path.join(gitFolder, 'gitdir')];
  // A submodule has neither file. The link back keeps a copied folder from posing as another project's worktree.
  if (!fs.existsSync(common) || !fs.existsSync(back) || follow(back) !== pointer) return root;
  const shared = follow(common);
  if (path.dirname(path.dirname(gitFolder)) !== shared) return root;
  return path.basename(shared) === '.git' ? path.dirname(shared) : shared;
}
