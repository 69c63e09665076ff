import { build } from 'esbuild';

await build({
  entryPoints: ['src/main.ts'],
  outfile: 'dist/main.js',
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  mainFields: ['module', 'main'],
  external: ['@napi-rs/keyring', 'typescript', 'bufferutil', 'utf-8-validate'],
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
});
