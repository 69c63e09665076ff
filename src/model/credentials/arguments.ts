// What the other arguments of a command say about one of them.
import { isHarmless } from './harmless.js';
import { looksChosen } from './judgement.js';
import { namesSecret } from './names.js';
import { isFlagsPassword, isUsersPassword } from './places.js';
import { blankReferences } from './references.js';
import { isPublicShape } from './shapes.js';

/** Where a text stands. */
export interface Position {
  /** The variable, header or flag that the whole text is the value of. */
  key?: string;
  /** Whether `key` is only the field of a definition, such as `url`, and so no name that a person gave. */
  isField?: boolean;
  /** A name that is an argument of its own, as in `--header X-Api-Key VALUE`. */
  name?: string;
  /** Where a password starts that only a short flag announces. */
  passwordAt?: number;
}

const FLAG = /^--?[\w-]+$/;

export function positionsOf(list: readonly unknown[]): Position[] {
  const args = list.map((each) => (typeof each === 'string' ? each : ''));
  const logsIn = besideLogin(args);
  const container = containerIn(args);
  // Docker's user comes with a group.
  const inContainer = (args[0] === 'run' || args[0] === 'exec') && !args.includes('curl');
  return args.map((arg, index) => {
    const [first = '', before = ''] = [args[index - 2], args[index - 1]];
    const key = before.startsWith('-') && !arg.startsWith('--') && FLAG.test(before) ? before : undefined;
    const isNamed = !key && !arg.startsWith('-') && first.startsWith('-') && takesPair(first, before);
    const at = afterShortFlag(arg, key, logsIn[index] ?? false) ?? (inContainer ? undefined : afterUser(arg, key));
    if (index === container) return { key, name: 'container' };
    return { key, name: isNamed ? before : undefined, passwordAt: at };
  });
}

/**
 * For each argument, whether a user or a host stands beside it, which makes `-p` a password. A word that is no flag's
 * value may start another program, with flags of its own. One such word may follow the user, as a database's name does.
 */
function besideLogin(args: readonly string[]): boolean[] {
  let words = 0;
  const groups = args.map((arg, index) => (arg.startsWith('-') || args[index - 1]?.startsWith('-') ? words : ++words));
  const logins = new Set(groups.filter((_, index) => namesLogin(args[index] ?? '', args[index + 1] ?? '')));
  return groups.map((group) => logins.has(group) || logins.has(group - 1));
}

/** Where the id of a container or an image stands, as in `exec -i ID`; or -1. */
function containerIn(args: readonly string[]): number {
  if (!['exec', 'run', 'start', 'attach'].includes(args[0] ?? '')) return -1;
  const takesValue = (flag = ''): boolean => /^-[euvw]$|^--(?:env|user|volume|workdir)$/.test(flag);
  const at = args.findIndex((arg, index) => index > 0 && !arg.startsWith('-') && !takesValue(args[index - 1]));
  if (!/^[\da-f]{12,64}$/.test(args[at] ?? '')) return -1;
  const flags = args.slice(0, at);
  const isAttached = flags.some((flag) => /^-[at]?i[at]?$|^--interactive$/.test(flag));
  return isAttached && /^-[ait]+$|^--(?:interactive|rm|init)$|^[^-]|=/.test(flags.at(-1) ?? '') ? at : -1;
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
  const isChosen = looksChosen(value) && !isPublicShape(value) && !/^python|^[\w-]+@[\dl]/.test(value);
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
