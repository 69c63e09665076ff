// Tells whether dist/ and the manifest are what a build would make now.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { replaceFile, root } from './output.mjs';

const INPUTS = [
  'src',
  'bin',
  'scripts/build',
  'scripts/build.mjs',
  'package.json',
  'package-lock.json',
  'tsconfig.json',
];
const OUTPUTS = ['dist', 'oclif.manifest.json'];
const RECORD = path.join(root, 'dist/build.digest');

function filesIn(place) {
  const stat = fs.statSync(place, { throwIfNoEntry: false });
  if (!stat || place === RECORD) return [];
  if (!stat.isDirectory()) return [place];
  return fs.readdirSync(place).flatMap((name) => filesIn(path.join(place, name)));
}

function digestOf(places) {
  const files = places.flatMap((place) => filesIn(path.join(root, place))).sort();
  const lines = files.map((file) => `${path.relative(root, file)} ${hash('sha256', fs.readFileSync(file))}`);
  return hash('sha256', lines.join('\n'));
}

/** Node counts as an input, since the code cache suits one version. */
export function digestInputs() {
  return `${process.version} ${process.arch} ${digestOf(INPUTS)}`;
}

const recordFor = (inputs) => `${inputs}\n${digestOf(OUTPUTS)}\n`;

export function recordBuild(inputs) {
  replaceFile(RECORD, recordFor(inputs));
}

export function isFresh() {
  return fs.existsSync(RECORD) && fs.readFileSync(RECORD, 'utf8') === recordFor(digestInputs());
}
