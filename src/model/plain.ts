// How far a name from `--plain` reaches. A lock's list frees all that the lock holds, so the limits apply to values
// that a command brings in.
import { isMark, isValueMark } from './credentials/marks.js';
import type { Definition } from './definition.js';
import { Failure } from './errors.js';
import { findSecrets, plainKey, type Secret } from './secrets.js';

/** Words for a kind of place, and short flags. Unless a value has that very name, they fit any value with none. */
const GENERAL = /^(?:url|command|path|password|bearer|token|.)$/;

function isLoose(name: string): boolean {
  return GENERAL.test(plainKey(name)) || (isMark(name) && !isValueMark(name));
}

function idOf({ keyPath, start }: Secret): string {
  return [...keyPath, start].join('\0');
}

/** The name is the secret's own: not the mark of a place, which another value may take. */
function isCalled({ name: own, keyPath: [field, key = ''] }: Secret, name: string): boolean {
  const names = field === 'env' || field === 'headers' ? [own, key] : [own];
  return (!isMark(name) || isValueMark(name)) && names.some((each) => plainKey(each) === plainKey(name));
}

/** Those of `secrets`, which stand in `value`, that the names free. */
function freedBy(names: readonly string[], value: unknown, secrets: readonly Secret[]): Secret[] {
  const left = new Set(findSecrets(value, names).map(idOf));
  return secrets.filter((secret) => !left.has(idOf(secret)));
}

/** Of all that a name frees, what a person can have meant by it. A loose name that fits several values means none. */
function meantBy(name: string, freed: readonly Secret[]): readonly Secret[] {
  if (!isLoose(name)) return freed;
  const called = freed.filter((secret) => isCalled(secret, name));
  return called.length > 0 || new Set(freed.map(({ value }) => value)).size > 1 ? called : freed;
}

/**
 * Those of `secrets`, which are new in `definition`, that nobody has vouched for.
 * `now` holds the names of this command, and `stored` those that the lock kept for `earlier`.
 */
export function unvouched(
  secrets: readonly Secret[],
  definition: Definition,
  { now, stored, earlier }: { now: readonly string[]; stored: readonly string[]; earlier: Definition | undefined },
): Secret[] {
  const lasting = stored.filter((name) => !isLoose(name) || namesSomething(earlier, name));
  const vouched = new Set(
    freedBy(lasting, definition, secrets).filter(({ name }) => !isMark(name) || lasting.includes(name)),
  );
  // A loose name comes last, since it may be meant for the one value that the others leave.
  for (const name of now.toSorted((a, b) => Number(isLoose(a)) - Number(isLoose(b)))) {
    const open = secrets.filter((secret) => !vouched.has(secret) || isCalled(secret, name));
    for (const secret of meantBy(name, freedBy([name], definition, open))) vouched.add(secret);
  }
  return secrets.filter((secret) => !vouched.has(secret));
}

/** The definitions in which a name frees what a person can have meant by it. */
export function meantIn<T>(name: string, values: readonly T[]): T[] {
  const freed = values.map((value) => freedBy([name], value, findSecrets(value)));
  const meant = new Set(meantBy(name, freed.flat()));
  return values.filter((_, index) => freed[index]?.some((secret) => meant.has(secret)));
}

function namesSomething(definition: Definition | undefined, name: string): boolean {
  if (!definition) return false;
  const keys = Object.keys(definition.transport === 'stdio' ? definition.env : definition.headers);
  return keys.map(plainKey).includes(plainKey(name)) || findSecrets(definition).some((each) => isCalled(each, name));
}

/** The names go into the lock and the history, so none may be a credential, by its looks or as one in `value`. */
export function checkPlainNames(names: readonly string[], value: unknown): void {
  if (names.length === 0) return;
  const secrets = findSecrets(value);
  const isValue = (name: string): boolean =>
    findSecrets(name).length > 0 || secrets.some(({ value, text }) => name === value || name === text);
  const isName = (name: string): boolean => isMark(name) || secrets.some((secret) => isCalled(secret, name));
  if (names.every((name) => isName(name) || !isValue(name))) return;
  throw new Failure(
    'USAGE',
    '--plain takes a name, and was given what looks like the value itself.',
    'Run the command without it. The refusal then gives the name.',
  );
}
