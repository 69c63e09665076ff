import type { Failure } from '../model/errors.js';
import { redactText } from '../model/secrets.js';
import { visible } from '../model/text.js';

/** What is wrong and the next step, for a model or a person to read. */
export function explain({ message, hint }: Failure): string {
  return `agents-pack: ${redactText(message)}\n${hint}`;
}

/** Agents keep a server's standard error as its log, and some show it in a terminal. */
export function log(line: string): void {
  process.stderr.write(`${visible(redactText(line))}\n`);
}

export function report(failure: Failure): void {
  process.stderr.write(`${explain(failure).split('\n').map(visible).join('\n')}\n`);
}
