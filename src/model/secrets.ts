import { isRecord, type KeyPath, mapValues, own } from './json.js';

export const REDACTED = '[redacted]';

/** A literal credential inside a text. `name` is what `--plain` calls it. */
interface Span {
  name: string;
  start: number;
  end: number;
}

export interface Secret {
  name: string;
  value: string;
  /** Where it stands, such as `env`, `API_KEY`. */
  keyPath: KeyPath;
}

const SECRET_WORD =
  /(?:token|secret|passw(?:or)?d|passphrase|apikey|credentials?|authorization|cookie|signature)(?:_|\d*$)|(?:^|_)(?:key|auth|pass|pwd|pat|sig|bearer|jwt|dsn)(?:_|\d*$)/;
// `TOKEN_FILE` and `AUTH_MODE` speak of a secret without being one.
const ABOUT_A_SECRET =
  /(?:^|_)(?:file|path|dir|url|uri|endpoint|host|port|domain|id|name|user|username|type|mode|method|scheme|scopes?|env|var|vars|helper|command|sock|limit|ttl|timeout|length|prefix|region|provider|enabled|required)$|^(?:no|max|use|enable|disable|skip|public|sort|primary|project)_|^pwd$/;
const HARMLESS_VALUE = /^(?:|true|false|none|null|yes|no|on|off|auto|oauth2?|basic|bearer|[01]|(?:~|\.{1,2})[\\/].*)$/i;
const FILE_PATH = /^(?:(?:\/[\w .@-]+){2,}|[A-Za-z]:[\\/].*)$/;
const SCHEME = /^\s*(?:(?:bearer|basic|token|bot|apikey|api-key|key)\s+)?/i;
const ANY_REFERENCE = /\$\{[^}]{0,1024}\}|\{(?:env|file):[^}]{0,1024}\}/g;

/** The shapes that well-known services give their tokens. */
const TOKEN_SHAPE =
  /(?<![\w-])(?:gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{20,}|glpat-[\w-]{16,}|sk-(?=[\w-]{0,200}\d)[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|xox[a-z]-[\w-]{10,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|(?:npm|hf|ntn|sbp|lin_api|secret)_[A-Za-z0-9]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*)/g;

const RANDOM_LOOKING = /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])(?!.*[a-z]{8})\w{32,512}=*$/;

/** Each pattern captures a `value`. One that also captures a `key` counts only when that names a secret. */
const PATTERNS: readonly (readonly [name: string, pattern: RegExp])[] = [
  ['password', /:\/\/[^\s/:]*:(?<value>[^\s/]+)@/dg],
  ['password', /(?:https?|wss?):\/\/(?<value>[^\s/:?#]+)@/dg],
  ['bearer', /\bBearer\s+(?<value>(?=[\w.~+/=-]{0,200}[\d_-])[\w.~+/=-]{8,})/dg],
  // Some hosted servers put the key in the path.
  ['path', /(?:https?|wss?):\/\/[^\s?#]{1,200}?\/(?<value>(?=\w*\d)(?=\w*[a-z])(?=\w*[A-Z])\w{32,}=*)(?![^/?#\s])/dg],
  ['', /(?<![\w-])(?<key>[\w-]+)=["']?(?=(?:(?:Bearer|Basic) )?(?<value>[^\s&;"'#]{1,4096}))/dg],
  ['', /(?:^|[\s"'{,=])(?<key>[\w-]+)\\?["']?:(?!\/\/) ?(?=\\?["']?(?:\w+ (?=\S))?(?<value>[^\s"'\\]+))/dg],
  ['', /(?:^|\s)(?<key>--[\w-]+) +["']?(?<value>[^\s"'-][^\s"']*)/dg],
];

export function namesSecret(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/^-+/, '')
    .replace(/[^a-z0-9]+/g, '_');
  return SECRET_WORD.test(words) && !ABOUT_A_SECRET.test(words);
}

/** Whether a value says anything beyond its references. A reference's default counts. */
function holdsLiteral(value: string): boolean {
  const literal = value.replace(ANY_REFERENCE, (reference) => /:-(.*)\}$/s.exec(reference)?.[1] ?? '');
  const rest = literal === value ? literal : literal.replace(/^[\w-]+=|^[\s:;]+$/, '');
  return !HARMLESS_VALUE.test(rest.trim());
}

function isCredential(name: string, value: string): boolean {
  // A key or credentials are as often a file as a value.
  return holdsLiteral(value) && !(/key$|credentials$/i.test(name) && FILE_PATH.test(value));
}

/** `key` is the variable, header or flag that the whole text is the value of. */
function findSpans(text: string, key = ''): Span[] {
  const label = key.replace(/^-+/, '');
  if (namesSecret(key)) {
    const start = SCHEME.exec(text)?.[0].length ?? 0;
    return isCredential(key, text.slice(start)) ? [{ name: label, start, end: text.length }] : [];
  }
  if (RANDOM_LOOKING.test(text) && !/id$/i.test(key)) return [{ name: label || 'token', start: 0, end: text.length }];
  const spans: Span[] = [];
  const references = [...text.matchAll(ANY_REFERENCE)].filter(([source]) => !source.includes(':-'));
  const add = (span: Span): void => {
    const inReference = references.some(
      ({ index, 0: source }) => index < span.start && span.start < index + source.length,
    );
    if (!inReference && !spans.some(({ start, end }) => start < span.end && span.start < end)) spans.push(span);
  };
  for (const [kind, pattern] of /[:= ]/.test(text) ? PATTERNS : []) {
    for (const { groups = {}, indices } of text.matchAll(pattern)) {
      const name = groups.key?.replace(/^-+/, '') ?? (label || kind);
      const [start = 0, end = 0] = indices?.groups?.value ?? [];
      if ((!groups.key || namesSecret(name)) && isCredential(name, groups.value ?? '')) add({ name, start, end });
    }
  }
  for (const { index, 0: token } of text.length < 16 ? [] : text.matchAll(TOKEN_SHAPE)) {
    add({ name: label || 'token', start: index, end: index + token.length });
  }
  return spans.sort((a, b) => a.start - b.start);
}

function mapStrings<T>(value: T, change: (text: string, keyPath: KeyPath, key?: string) => string): T {
  const visit = (item: unknown, keyPath: KeyPath, key?: string): unknown => {
    if (typeof item === 'string') return change(item, keyPath, key);
    if (Array.isArray(item)) {
      const flagBefore = (index: number): string | undefined => /^--?[\w-]+$/.exec(String(item[index - 1]))?.[0];
      return item.map((each, index) =>
        visit(each, [...keyPath, String(index)], String(each).startsWith('--') ? undefined : flagBefore(index)),
      );
    }
    if (!isRecord(item))
      return key && typeof item === 'number' && namesSecret(key) ? visit(`${item}`, keyPath, key) : item;
    // Codex's table from a header's name to a variable's name holds no values.
    return key === 'env_http_headers' ? item : mapValues(item, (each, name) => visit(each, [...keyPath, name], name));
  };
  return visit(value, []) as T;
}

/** Replaces each literal credential in a definition or an entry, except those that `plain` names. */
export function replaceSecrets<T>(value: T, replace: (secret: Secret) => string, plain: readonly string[] = []): T {
  const exempt = plain.map((name) => name.replace(/^-+/, '').toLowerCase());
  return mapStrings(value, (text, keyPath, key) =>
    findSpans(text, key)
      .filter(({ name }) => !exempt.includes(name.toLowerCase()))
      .reduceRight(
        (result, { name, start, end }) =>
          result.slice(0, start) + replace({ name, value: text.slice(start, end), keyPath }) + result.slice(end),
        text,
      ),
  );
}

export function findSecrets(value: unknown, plain: readonly string[] = []): Secret[] {
  const found: Secret[] = [];
  replaceSecrets(value, (secret) => String(found.push(secret)), plain);
  return found;
}

export function redact<T>(value: T, plain: readonly string[] = []): T {
  return replaceSecrets(value, () => REDACTED, plain);
}

export function redactText(text: string): string {
  return redact(text);
}

/**
 * For an entry that someone else wrote, where any name may hide a secret: also hides each variable, header and query
 * value that is not as in `ours`.
 */
export function redactForeign<T>(entry: T, ours?: unknown, plain: readonly string[] = []): T {
  const hidden = mapStrings(entry, (text, keyPath) => {
    if (text === keyPath.reduce((at, key) => (isRecord(at) ? own(at, key) : undefined), ours)) return text;
    if (/^(?:env|environment|headers|http_headers)$/.test(keyPath.at(-2) ?? '')) {
      return holdsLiteral(text.replace(SCHEME, '')) ? REDACTED : text;
    }
    return text.replace(/([?&][\w.-]+=)([^&\s]+)/g, (pair, name: string, value: string) =>
      holdsLiteral(value) ? name + REDACTED : pair,
    );
  });
  return redact(hidden, plain);
}

/** "variable API_KEY", for messages that name a secret by its key alone. */
export function describeSecret({ name, keyPath: [field = '', key] }: Secret): string {
  if (field === 'env') return `variable ${key}`;
  if (field === 'headers') return `header ${key}`;
  return `${{ args: 'arguments', url: 'URL' }[field] ?? field} (${name})`;
}
