// Writes by rename, so that a CLI that is running meanwhile never reads half a file.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const dist = path.join(root, 'dist');

export function replaceFile(file, content) {
  const staged = `${file}.${process.pid}`;
  fs.writeFileSync(staged, content);
  fs.renameSync(staged, file);
}

/** Writes `files` in their order, then deletes whatever else is there. */
export function replaceDist(files) {
  fs.mkdirSync(dist, { recursive: true });
  for (const [name, content] of Object.entries(files)) replaceFile(path.join(dist, name), content);
  for (const name of fs.readdirSync(dist)) {
    if (!(name in files)) fs.rmSync(path.join(dist, name), { recursive: true, force: true });
  }
}
