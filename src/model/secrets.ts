import { isRecord, type KeyPath, mapValues, own } from './json.js';
import { ANY_REFERENCE, holdsLiteral, isCredential, namesSecret } from './secret-names.js';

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

const SCHEME = /^\s*(?:(?:bearer|basic|token|bot|apikey|api-key|key)\s+)?/i;

/** The shapes that well-known services give their tokens. */
const TOKEN_SHAPE =
  /(?<![\w-])(?:gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{20,}|glpat-[\w-]{16,}|sk-(?=[\w-]{0,200}\d)[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|fc-[0-9a-f]{32}|xox[a-z]-[\w-]{10,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|(?:npm|hf|ntn|sbp|lin_api|secret)_[A-Za-z0-9]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*)/g;

const RANDOM_LOOKING = /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])(?!.*[a-z]{8})\w{32,512}=*$/;

/** Each pattern captures a `value`. One that also captures a `key` counts only when that names a secret. */
const PATTERNS: readonly (readonly [name: string, pattern: RegExp])[] = [
  ['password', /:\/\/[^\s/:]*:(?<value>[^\s/]+)@/dg],
  ['password', /(?:https?|wss?):\/\/(?<value>[^\s/:?#]+)@/dg],
  ['password', /\b(?:postgres|mysql|mariadb|mongodb|rediss?|amqps?)[\w+]*:\/\/[^\s/:@]*:(?<value>[^\s@]+)@/dg],
  ['password', /(?<![\w:/])\w+:(?<value>[^\s@]+)@tcp\(/dg],
  ['code', /[?&]code=(?<value>[\w%=+/-]{12,})/dg],
  ['path', /hooks\.slack\.com\/services\/(?<value>[\w/]+)/dg],
  ['bearer', /\bBearer\s+(?<value>(?=[\w.~+/=-]{0,200}[\d_-])[\w.~+/=-]{8,})/dg],
  // Some hosted servers put the key in the path.
  ['path', /(?:https?|wss?):\/\/[^\s?#]{1,200}?\/(?<value>(?=\w*\d)(?=\w*[a-z])(?=\w*[A-Z])\w{32,}=*)(?![^/?#\s])/dg],
  ['', /(?<![\w-])(?<key>[\w-]+)=["']?(?=(?:(?:Bearer|Basic) )?(?<value>[^\s&;"'#]{1,4096}))/dg],
  // A header or a JSON member. Plain `name:text` is an image's tag or a volume.
  [
    '',
    /(?:^|[\s"'{,=])(?![a-wyz][\w-]*(?<!authorization|api-key):\S)(?<key>[\w-]+)\\?["']?:(?!\/\/) ?(?=\\?["']?(?:\w+ (?=\S))?(?<value>[^\s"'\\]+))/dg,
  ],
  ['', /(?:^|\s)(?<key>--[\w-]+) +["']?(?<value>[^\s"'-][^\s"']*)/dg],
];

/** Every pattern needs one of these. Compiling the patterns takes a millisecond, which a plain URL is spared. */
const MAY_MATCH = /[@=\s]|:(?!\/\/)|\w{32}|\/services\//;

/** `key` is the variable, header or flag that the whole text is the value of. */
function findSpans(text: string, key = ''): Span[] {
  const label = key.replace(/^-+/, '');
  if (namesSecret(key)) {
    const start = SCHEME.exec(text)?.[0].length ?? 0;
    const literal = isCredential(key, text.slice(start)) || text.search(TOKEN_SHAPE) >= 0;
    return literal ? [{ name: label, start, end: text.length }] : [];
  }
  if (text.length >= 32 && RANDOM_LOOKING.test(text) && !/id$/i.test(key))
    return [{ name: label || 'token', start: 0, end: text.length }];
  const spans: Span[] = [];
  const references = [...text.matchAll(ANY_REFERENCE)].filter(([source]) => !source.includes(':-'));
  const add = (span: Span): void => {
    const inReference = references.some(
      ({ index, 0: source }) => index < span.start && span.start < index + source.length,
    );
    if (!inReference && !spans.some(({ start, end }) => start < span.end && span.start < end)) spans.push(span);
  };
  for (const [kind, pattern] of MAY_MATCH.test(text) ? PATTERNS : []) {
    for (const { groups = {}, indices } of text.matchAll(pattern)) {
      const name = groups.key?.replace(/^-+/, '') ?? (label || kind);
      const [start = 0, end = 0] = indices?.groups?.value ?? [];
      if ((!groups.key || namesSecret(name)) && isCredential(name, groups.value ?? '')) add({ name, start, end });
    }
  }
  for (const { index, 0: token } of /[\w-]{10}/.test(text) ? text.matchAll(TOKEN_SHAPE) : []) {
    // A token that was pasted where a variable's name belongs takes its reference with it.
    const braces = text.startsWith('${', index - 2) && text[index + token.length] === '}';
    add({ name: label || 'token', start: index - (braces ? 2 : 0), end: index + token.length + Number(braces) });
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
    if (!isRecord(item)) {
      return key && typeof item === 'number' && namesSecret(key) ? visit(`${item}`, keyPath, key) : item;
    }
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

/** For our own sentences, in which a name that a file gave us may be a token. */
export function redactTokens(text: string): string {
  return text.replace(TOKEN_SHAPE, REDACTED);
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
  if (field === name) return field;
  return `${{ args: 'arguments', url: 'URL' }[field] ?? field} (${name})`;
}
