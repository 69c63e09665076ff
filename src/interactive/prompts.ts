import type { Option } from '@clack/prompts';
import { Failure } from '../model/errors.js';
import { oneLine } from '../model/text.js';

const library = (): Promise<typeof import('@clack/prompts')> => import('@clack/prompts');

export function cancelled(message = 'Cancelled.'): Failure {
  return new Failure('CANCELLED', message, 'Run the command again to go on from here.');
}

/** Ctrl-C and the end of input both come back as a symbol, which must never pass for a yes. */
function answer<T>(value: T | symbol): T {
  process.stderr.write('\n');
  if (typeof value === 'symbol') throw cancelled();
  return value;
}

function asking(message: string): { message: string; output: NodeJS.WriteStream } {
  return { message: oneLine(message), output: process.stderr };
}

type Choice<T> = readonly [value: T, label: string, hint?: string];

/** By position, since the library would start on an option whose value is undefined. */
function listed(choices: readonly Choice<unknown>[]): Option<number>[] {
  return choices.map(([, label, hint], value) => ({ value, label: oneLine(label), hint: hint && oneLine(hint) }));
}

export async function confirm(message: string, initialValue = false): Promise<boolean> {
  return answer<boolean>(await (await library()).confirm({ ...asking(message), initialValue }));
}

export async function choose<T>(message: string, choices: readonly Choice<T>[]): Promise<T> {
  const chosen = answer<number>(await (await library()).select({ ...asking(message), options: listed(choices) }));
  return (choices[chosen] as Choice<T>)[0];
}

export async function chooseMany<T>(
  message: string,
  choices: readonly Choice<T>[],
  ticked: readonly T[],
): Promise<T[]> {
  const initialValues = choices.flatMap(([value], index) => (ticked.includes(value) ? [index] : []));
  const chosen = answer<number[]>(
    await (await library()).multiselect({ ...asking(message), options: listed(choices), initialValues }),
  );
  return choices.filter((_, index) => chosen.includes(index)).map(([value]) => value);
}

/** `check` says what is wrong with an answer, if anything. */
export async function ask(
  message: string,
  placeholder?: string,
  check?: (text: string) => string | undefined,
): Promise<string> {
  const validate = (text = ''): string | undefined =>
    text.trim() ? check?.(text.trim()) : 'Type something, or press Esc.';
  return answer<string>(await (await library()).text({ ...asking(message), placeholder, validate })).trim();
}

export async function askHidden(message: string): Promise<string> {
  const validate = (text = ''): string | undefined => (text ? undefined : 'Type or paste it, or press Esc.');
  return answer<string>(await (await library()).password({ ...asking(message), validate }));
}
