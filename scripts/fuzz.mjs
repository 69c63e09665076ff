// Runs the editors' properties at length: node scripts/fuzz.mjs [seconds for each format] [seed] [formats]
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';
import { buildSync } from 'esbuild';

const require = createRequire(import.meta.url);
// The same copy that the bundled properties load.
const fc = require('fast-check');

const CASES_PER_ROUND = 500;
const [seconds = '60', firstSeed = String(Date.now() % 1e9), formats = 'json,jsonc,toml'] = process.argv.slice(2);

function loadProperties() {
  const { outputFiles } = buildSync({
    entryPoints: [fileURLToPath(new URL('../test/documents/properties.ts', import.meta.url))],
    bundle: true,
    packages: 'external',
    platform: 'node',
    write: false,
  });
  const module = { exports: {} };
  compileFunction(outputFiles[0].text, ['module', 'require'])(module, require);
  return module.exports;
}

/** Each round takes the next seed, so a failure comes back at once when its seed is given. */
function fuzz(format, properties) {
  const deadline = Date.now() + Number(seconds) * 1000;
  let seed = Number(firstSeed);
  let cases = 0;
  do {
    for (const [name, property] of Object.entries(properties)) {
      const result = fc.check(property, { seed, numRuns: CASES_PER_ROUND });
      cases += result.numRuns;
      if (!result.failed) continue;
      console.error(`${format}, seed ${seed}: ${name}\n${fc.stringify(result.counterexample)}\n`, result.errorInstance);
      process.exitCode = 1;
      return;
    }
    seed++;
  } while (Date.now() < deadline);
  console.log(`${format}: ${cases} cases passed, seeds ${firstSeed} to ${seed - 1}`);
}

if (!(Number(seconds) >= 0 && Number.isInteger(Number(firstSeed)) && /^(?:(?:jsonc?|toml)(?:,|$))+$/.test(formats))) {
  console.error('Usage: node scripts/fuzz.mjs [seconds for each format] [seed] [json,jsonc,toml]');
  process.exit(2);
}
const { propertiesOf } = loadProperties();
for (const format of formats.split(',')) fuzz(format, propertiesOf(format));
