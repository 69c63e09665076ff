// Builds dist/. `--manifest` also rewrites oclif.manifest.json, and `--check-manifest` fails when that is stale.
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { bundle } from './build/bundle.mjs';
import { digestInputs, recordBuild } from './build/freshness.mjs';
import { licencesOf } from './build/licences.mjs';
import { MANIFEST, makeManifest } from './build/manifest.mjs';
import { replaceDist, replaceFile } from './build/output.mjs';
import { warmCache } from './build/warm.mjs';

const { values } = parseArgs({ options: { manifest: { type: 'boolean' }, 'check-manifest': { type: 'boolean' } } });

// Taken first, so that an edit during the build leaves it stale.
const digest = digestInputs();
const { files, inputs } = await bundle();
replaceDist({ 'LICENSES.txt': licencesOf(inputs), ...files });

const manifest = await makeManifest();
if (values.manifest) replaceFile(MANIFEST, manifest);
const staleManifest = !fs.existsSync(MANIFEST) || fs.readFileSync(MANIFEST, 'utf8') !== manifest;
if (staleManifest) {
  console.error('oclif.manifest.json is stale, so new commands and help text are missing. Run: npm run manifest');
  if (values['check-manifest']) process.exit(1);
}

await warmCache();
if (!staleManifest) recordBuild(digest);
