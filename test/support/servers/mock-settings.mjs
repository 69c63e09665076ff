import fs from 'node:fs';

const file = process.argv[2];

export function settings() {
  return JSON.parse(fs.readFileSync(file, 'utf8'));
}

export function change(more) {
  fs.writeFileSync(file, JSON.stringify({ ...settings(), ...more }));
}

export function log(event) {
  fs.appendFileSync(`${file}.log`, `${JSON.stringify(event)}\n`);
}
