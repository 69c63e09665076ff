import type { Option } from '@clack/prompts';
import { Failure } from '../model/errors.js';
import { oneLine } from '../model/text.js';

const library = (): Promise<typeof import('@clack/prompts')> => import('@clack/prompts');

export function cancelled(): Failure {
  return new Failure('CANCELLED', 'Cancelled.', 'Run the command again to go on from here.');
}

/** Ctrl-C and the end of input both come back as a symbol, which must never pass for a yes. */
function answer<T>(value: T | symbol): T {
  if (typeof value === 'symbol') throw cancelled();
  return value;
}

function asking(message: string): { message: string; output: NodeJS.WriteStream } {
  return { message: oneLine(message), output: process.stderr };
}

function choices<T>(options: readonly (readonly [value: T, label: string, hint?: string])[]): Option<T>[] {
  return options.map(
    ([value, label, hint]) => ({ value, label: oneLine(label), hint: hint && oneLine(hint) }) as Option<T>,
  );
}

export async function confirm(message: string, initialValue = false): Promise<boolean> {
  return answer<boolean>(await (await library()).confirm({ ...asking(message), initialValue }));
}

export async function choose<T>(message: string, options: Parameters<typeof choices<T>>[0]): Promise<T> {
  return answer<T>(await (await library()).select({ ...asking(message), options: choices(options) }));
}

export async function chooseMany<T>(
  message: string,
  options: Parameters<typeof choices<T>>[0],
  initialValues: T[],
): Promise<T[]> {
  return answer<T[]>(
    await (await library()).multiselect({ ...asking(message), options: choices(options), initialValues }),
  );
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
