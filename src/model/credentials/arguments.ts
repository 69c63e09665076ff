// What the other arguments of a command say about one of them.
import { isHarmless } from './harmless.js';
import { looksChosen } from './judgement.js';
import { namesSecret } from './names.js';
import { isFlagsPassword, isUsersPassword } from './places.js';
import { blankReferences } from './references.js';

/** Where a text stands. */
export interface Position {
  /** The variable, header or flag that the whole text is the value of. */
  key?: string;
  /** A name that is an argument of its own, as in `--header X-Api-Key VALUE`. */
  name?: string;
  /** Where a password starts that only a short flag announces. */
  passwordAt?: number;
}

const FLAG = /^--?[\w-]+$/;

export function positionsOf(list: readonly unknown[]): Position[] {
  const args = list.map((each) => (typeof each === 'string' ? each : ''));
  // Beside a user or a host, `-p` is a password.
  const logsIn = args.some((arg, index) => namesLogin(arg, args[index + 1] ?? ''));
  // Docker's user comes with a group.
  const inContainer = (args[0] === 'run' || args[0] === 'exec') && !args.includes('curl');
  return args.map((arg, index) => {
    const [first = '', before = ''] = [args[index - 2], args[index - 1]];
    const key = before.startsWith('-') && !arg.startsWith('--') && FLAG.test(before) ? before : undefined;
    const isNamed = !key && !arg.startsWith('-') && first.startsWith('-') && takesPair(first, before);
    const at = afterShortFlag(arg, key, logsIn) ?? (inContainer ? undefined : afterUser(arg, key));
    return { key, name: isNamed ? before : undefined, passwordAt: at };
  });
}

/** `-u` may also be followed by a URL, or in Python by a script. */
function namesLogin(arg: string, next: string): boolean {
  return (arg.startsWith('-u') || ['-U', '--user', '--username', '-h'].includes(arg)) && !isHarmless(next);
}

/** Docker's `-e TOKEN image` passes a variable on, so short flags do not count. */
function takesPair(flag: string, name: string): boolean {
  return /^(?:--headers?|-H|--set|--param)$/.test(flag) && /^[\w-]+:?$/.test(name) && namesSecret(name);
}

/** `-p PASSWORD`, `-pPASSWORD`, and the `-a` and `-w` of Redis and LDAP. */
function afterShortFlag(arg: string, key: string | undefined, logsIn: boolean): number | undefined {
  const isJoined = arg.startsWith('-p') && arg.length > 5 && !/^-p(?:ort|ass)|=/.test(arg);
  if (!isJoined && !['-p', '-P', '-a', '-w'].includes(key ?? '')) return undefined;
  const at = isJoined ? 2 : 0;
  const value = blankReferences(arg.slice(at), false);
  const isChosen = looksChosen(value) && !/^python|^[\w-]+@[\dl]/.test(value);
  const isMeant = key === '-a' || key === '-w' ? isChosen && /[^a-z\d]/.test(value) : isChosen || logsIn;
  return isMeant && isFlagsPassword(value) ? at : undefined;
}

/** `-u user:PASSWORD`. */
function afterUser(arg: string, key: string | undefined): number | undefined {
  if (!arg.includes(':')) return undefined;
  const flag = key ? `${key} ` : '';
  const user = /^(?:-[uU] ?|--(?:proxy-)?user[ =])[\w.@+-]+:(?!\/\/)/.exec(flag + arg)?.[0];
  const at = user && user.length - flag.length;
  return at && isUsersPassword(blankReferences(arg.slice(at), false)) ? at : undefined;
}
