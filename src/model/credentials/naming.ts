// What a credential is called: by `--plain`, and by a variable or keyring entry that could hold it.
import type { Position } from './arguments.js';
import { schemeLength } from './judgement.js';
import { isQuietRole, roleOf } from './names.js';
import { isRandom } from './randomness.js';
import { tokenSpans } from './shapes.js';
import type { Span } from './span.js';

export interface Names {
  /** Its variable, header, flag or key. Undefined when it has none. */
  name?: string;
  /** A name for the credential alone, where `name` may be that of a whole URL. */
  title: string;
}

const NOUNS: Record<Span['kind'], string> = { password: 'password', path: 'key', bearer: 'token', token: 'token' };

export function namesOf(span: Span, text: string, position: Position): Names {
  const inArguments = !position.key || position.key.startsWith('-');
  // In `-e NAME=value`, the flag says less than the name.
  const assignment = inArguments ? /^(?:-e(?=[A-Z]{2})|-{0,2})([\w.-]{2,64})=/.exec(text.slice(0, span.start)) : null;
  const holder = telling(assignment?.[1]) ?? ownerOf(position);
  const key = telling(span.key);
  const name = span.named || inArguments ? (key ?? holder) : (holder ?? key);
  const from = assignment?.[0].length ?? 0;
  const isWhole = span.end === text.length && span.start <= from + schemeLength(text.slice(from));
  if (holder && isWhole) return { name, title: holder };
  return { name, title: key && (span.named || key !== holder) ? key : titleOfPart(holder, NOUNS[span.kind]) };
}

/** The password in `DATABASE_URL` is `DATABASE_password`. */
export function titleOfPart(holder: string | undefined, noun: string): string {
  const stem = stemOf(holder ?? '');
  return stem ? `${stem}_${noun}` : noun;
}

/** A name without its word for an address. */
export function stemOf(name: string): string {
  return name.replace(/(?:^|[_.-])(?:ur[li]|dsn|endpoint|connection[_-]?string)$/i, '');
}

/** A name comes from the text, where it may be anything, the credential included. */
export function isSafe(name: string): boolean {
  return /^\w[\w.-]{0,63}$/.test(name) && !isRandom(name) && tokenSpans(name).length === 0;
}

function telling(name = ''): string | undefined {
  return name.length > 1 && isSafe(name) ? name : undefined;
}

/** The variable, header or flag that the whole text is the value of. */
function ownerOf({ key = '', name, passwordAt, isField }: Position): string | undefined {
  if (name) return telling(name.replace(/:$/, ''));
  if (!key.startsWith('-')) return !isField && isSafe(key) ? key : undefined;
  // One dash may also start a short flag with its value, as in `-uroot`.
  const isLong = key.startsWith('--') || (!passwordAt && !/^-[pu]/.test(key) && !isQuietRole(roleOf(key)));
  return isLong || /^-(?:pass|pw|pat$)/.test(key) ? telling(key.replace(/^-+/, '')) : undefined;
}
