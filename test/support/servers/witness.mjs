// The mock, which first logs what it was started with: `node witness.mjs SETTINGS.json [ARG...]`.
import { log } from './mock-settings.mjs';

log({ given: { args: process.argv.slice(3), env: process.env } });
await import('./mock.mjs');
