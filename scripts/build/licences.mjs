import fs from 'node:fs';
import path from 'node:path';
import { root } from './output.mjs';

/** The licence of every package that one of the bundled `inputs` came from. */
export function licencesOf(inputs) {
  const folders = inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
  const notices = [...new Set(folders)].map((folder) => noticeOf(path.resolve(root, folder)));
  return [...new Set(notices)].sort().join(`\n${'-'.repeat(80)}\n\n`);
}

function noticeOf(folder) {
  const read = (file) => fs.readFileSync(path.join(folder, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const texts = fs.readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (texts.length === 0) throw new Error(`${name} is bundled, but has no licence file`);
  return `${[`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n')}\n`;
}
