import { attempt, type Failure } from '../../../model/errors.js';
import type { Host } from '../../../system/host.js';
import { readPasted, type Snippet } from './interpret.js';
import { parseSnippet } from './parse.js';

/** One server of a snippet. A failure matters only if that server is the one chosen. */
export interface PastedServer {
  name: string | undefined;
  snippet: Snippet | Failure;
}

export function readSnippet(host: Host, bytes: Buffer): PastedServer[] {
  return parseSnippet(host, bytes).map((pasted) => ({
    name: pasted.name,
    snippet: attempt(() => readPasted(host, pasted)),
  }));
}
