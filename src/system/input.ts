// Input that may never end: a pipe, a device, a terminal.
import fs from 'node:fs';
import { Failure } from '../model/errors.js';

const MAX_INPUT_BYTES = 2 ** 20;
const CHUNK_BYTES = 2 ** 16;

/** Reads to the end, and stops as soon as there is too much. `what` and `hint` word that error. */
export async function readInput(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  what: string,
  hint: string,
): Promise<Buffer> {
  const read: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) throw new Failure('LIMIT_EXCEEDED', `${what} is larger than the limit of 1 MiB.`, hint);
    read.push(chunk);
  }
  return Buffer.concat(read);
}

/** Unlike a stream it never reads ahead, so no read is left waiting on a pipe or a terminal. */
export function* chunksOf(file: string | number): Generator<Buffer> {
  const descriptor = typeof file === 'string' ? fs.openSync(file, 'r') : file;
  const buffer = Buffer.alloc(CHUNK_BYTES);
  try {
    for (let size = fs.readSync(descriptor, buffer); size > 0; size = fs.readSync(descriptor, buffer)) {
      yield Buffer.from(buffer.subarray(0, size));
    }
  } finally {
    if (descriptor !== file) fs.closeSync(descriptor);
  }
}
