// What `--plain` calls a value that has no name. The colon keeps a mark apart from every variable, header and flag.
import { digestBytes } from '../digest.js';
import { isRandom } from './randomness.js';

/** A digest would give away a password that can be guessed, so such a value is marked by its `place`. */
export function markOf(value: string, place: string): string {
  const [kind, source] = isRandom(value) ? ['value', value] : ['place', place];
  return `${kind}:${digestBytes(source).slice(0, 8)}`;
}

export function isMark(name: string): boolean {
  return /^(?:value|place):[\da-f]{8}$/.test(name);
}

/** Whether the mark fits one value only, wherever that stands. */
export function isValueMark(name: string): boolean {
  return isMark(name) && name.startsWith('value');
}
