import { fileURLToPath } from 'node:url';

const preload = fileURLToPath(new URL('bug-preload.cjs', import.meta.url));

/** The variables under which the CLI meets an error that it does not expect. bug-preload.cjs lists the kinds. */
export function withBug(kind, message) {
  return { NODE_OPTIONS: `--require ${JSON.stringify(preload)}`, BUG: JSON.stringify({ kind, message }) };
}
