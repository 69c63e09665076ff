// Writes the files that are made from the code. With `--check`, it fails when one is stale, and writes nothing.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { MANIFEST } from './build/manifest.mjs';
import { commandReference } from './generate/commands.mjs';
import { jsonSchemas } from './generate/schemas.mjs';

const { values } = parseArgs({ options: { check: { type: 'boolean' } } });
const read = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined);

const wanted = new Map([['docs/commands.md', commandReference(JSON.parse(read(MANIFEST)))]]);
for (const [name, schema] of await jsonSchemas()) {
  wanted.set(`schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
}
const published = fs.existsSync('schemas') ? fs.readdirSync('schemas').map((name) => `schemas/${name}`) : [];
const stale = [...new Set([...wanted.keys(), ...published])].filter((file) => read(file) !== wanted.get(file));

for (const file of stale) {
  if (values.check) {
    console.error(`${file} is stale. Run: npm run manifest && npm run generate`);
    process.exitCode = 1;
  } else if (wanted.has(file)) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, wanted.get(file));
  } else {
    fs.rmSync(file);
  }
}
