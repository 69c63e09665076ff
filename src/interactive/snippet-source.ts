import { Failure } from '../model/errors.js';
import { usage } from '../model/rules.js';
import { describeSystemError } from '../system/files.js';
import { absolutePath } from '../system/host.js';
import { chunksOf, readInput } from '../system/input.js';
import type { Terminal } from './terminal.js';

function readSnippet(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<Buffer> {
  return readInput(chunks, 'The snippet given to --from-json', "Give only the server's own JSON.");
}

/** `source` is a file, `-` for standard input, or the JSON itself. */
export async function readSource(terminal: Terminal, source: string): Promise<Buffer> {
  if (/^\s*[{"]/.test(source)) return Buffer.from(source);
  if (source === '-' && !terminal.canAsk) return readSnippet(process.stdin);
  if (source === '-') terminal.say('Paste the snippet, then press Ctrl-D on a new line.');
  try {
    // Past Node's stream, which would stay ended for the prompts that follow.
    return await readSnippet(chunksOf(source === '-' ? 0 : absolutePath(terminal.host, source)));
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw usage(
      `Cannot read the file given to --from-json: ${describeSystemError(error)}.`,
      'Give its path, or "-" for standard input.',
    );
  }
}
