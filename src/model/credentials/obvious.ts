// The credentials that stop a lock from being synced.
// These rules must never grow: a server that one release accepted has to keep working in the next.
// So they share nothing with the other rules, which may.
import type { Range } from './span.js';

export interface Obvious extends Range {
  name: string;
}

const NAME =
  /^(?!(?:no|max|use|enable|disable|skip)[_-])(?:[a-z\d]+[_-]){0,8}(?:token|secret|password|authorization|api[_-]?key)$/i;
const MENTION = /token|secret|pass|pw|mnemonic|key|cred|auth|cookie|sig|pat|bearer|jwt/i;
const SCHEME = /^(?:(?:Bearer|Basic) )?/;
const VALUE = /^(?![\d.]+$)[\w!#%&*+./:=?@^~-]{6,}$/;
const NO_VALUE =
  /^(?:true|false|none|null|yes|no|on|off|auto|oauth2?|basic|bearer|[01])$|^[./~]|^[a-z]:|\/\/|\/services\/|\.(?:json|pem|key|p12)$/i;

const TOKEN =
  /^(?:gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{20,}|glpat-[\w-]{16,}|sk-(?:ant|proj)-(?=[\w-]{0,100}\d)[\w-]{16,}|[sr]k_live_\w{10,}|xox[a-z]-[\w-]{10,}|AKIA[A-Z0-9]{16}|AIza[\w-]{30,})$/;
const URL_PASSWORD = /^(?:[\w-]+=)?[a-z][a-z\d+:]{0,30}:\/\/[\w.%-]*:([\w!%*+.^~-]+)@[^\s@]*$/d;
const BEARER = /^Authorization: ?Bearer ((?=[\w.~+/-]{0,100}\d)[\w.~+/-]{8,}=*)$/d;
const PAIRS = [
  /^-{0,2}(\w[\w-]*)=([\w.~+/-]+=*)$/d,
  /^([A-Z][\w-]*): ([\w.~+/-]+)$/d,
  /^(?:https?|wss?):\/\/[\w.:/-]+\?(?:\w+=[\w.-]*&){0,8}?(api[_-]?key|apiKey|(?:access_)?token|secret|password)=([\w.~-]+)(?:&[\w=&.-]*)?$/d,
];

function isObvious(name: string, value: string): boolean {
  // A change of case inside a word would part it in two.
  const isRegular = /^(?:[A-Z]?[a-z\d]+|[A-Z\d]+)(?:[_-](?:[A-Z]?[a-z\d]+|[A-Z\d]+)){0,9}$|^apiKey$/.test(name);
  return NAME.test(name) && isRegular && VALUE.test(value) && !NO_VALUE.test(value);
}

function captured(match: RegExpExecArray, group: number, name: string): Obvious {
  const [start = 0, end = 0] = match.indices?.[group] ?? [];
  return { name, start, end };
}

/** Only a text that is simple as a whole counts. `label` is the variable, header or flag that it is the value of. */
export function obviousIn(text: string, label: string): Obvious | undefined {
  if (TOKEN.test(text)) return { name: label || 'token', start: 0, end: text.length };
  if (MENTION.test(label)) {
    const start = SCHEME.exec(text)?.[0].length ?? 0;
    return isObvious(label, text.slice(start)) ? { name: label, start, end: text.length } : undefined;
  }
  const login = URL_PASSWORD.exec(text);
  if (login) return NO_VALUE.test(login[1] ?? '') ? undefined : captured(login, 1, label || 'password');
  const bearer = BEARER.exec(text);
  if (bearer) return NO_VALUE.test(bearer[1] ?? '') ? undefined : captured(bearer, 1, label || 'bearer');
  for (const pattern of PAIRS) {
    const pair = pattern.exec(text);
    const [, name = '', value = ''] = pair ?? [];
    if (pair && isObvious(name, value)) return captured(pair, 2, name);
  }
  return undefined;
}
