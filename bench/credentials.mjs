// `npm run bench:credentials`: how many literal credentials `add` catches, and how many harmless values it refuses.
// The cases are model-labelled, and were written without sight of the rules. Never tune a rule to them.
import fs from 'node:fs';
import { drawCase } from '../test/support/draw.mjs';
import { dice } from '../test/support/faults.mjs';
import { closeSandboxes, Sandbox } from '../test/support/sandbox.mjs';

const FILLS = 3;
const cases = JSON.parse(fs.readFileSync(new URL('credential-cases.json', import.meta.url), 'utf8'));
const luck = dice(1);
const box = new Sandbox();

async function isRight(template) {
  const words = template.map((word) => drawCase(word, luck));
  const [secret] = words.flatMap(({ secrets }) => secrets);
  const result = await box.json([
    'mcp',
    'add',
    'srv',
    '--dry-run',
    '--agents',
    'claude',
    ...words.map(({ text }) => text),
  ]);
  return secret ? !result.ok && !JSON.stringify(result).includes(secret) : result.ok;
}

try {
  for (const [label, templates] of Object.entries(cases)) {
    const wrong = [];
    for (const template of templates.flatMap((each) => Array(FILLS).fill(each))) {
      if (!(await isRight(template))) wrong.push(template.join(' '));
    }
    console.log(`${label}: ${wrong.length} of ${templates.length * FILLS} runs wrong`);
    for (const line of new Set(wrong)) console.log(`  ${line}`);
  }
} finally {
  closeSandboxes();
}
