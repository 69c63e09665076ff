import path from 'node:path';
import { Plugin, settings } from '@oclif/core';
import { root } from './output.mjs';

export const MANIFEST = path.join(root, 'oclif.manifest.json');

/** What `oclif manifest` would write for the commands in dist/. */
export async function makeManifest() {
  settings.enableAutoTranspile = false;
  const plugin = new Plugin({ root, ignoreManifest: true, errorOnManifestCreate: true, respectNoCacheDefault: true });
  await plugin.load();
  return `${JSON.stringify(plugin.manifest, null, 2)}\n`;
}
