// Finds, replaces and hides the literal credentials in a definition or an entry. docs/credentials.md has the rules.
import { type Position, positionsOf } from './credentials/arguments.js';
import { type Finding, findIn } from './credentials/find.js';
import { schemeLength } from './credentials/judgement.js';
import { isMark, markOf } from './credentials/marks.js';
import { namesSecret } from './credentials/names.js';
import { holdsLiteral } from './credentials/references.js';
import { tokenSpans } from './credentials/shapes.js';
import { type Certainty, type Range, replaceRanges } from './credentials/span.js';
import { isRecord, type KeyPath, mapValues, own } from './json.js';

export const REDACTED = '[redacted]';

export interface Secret {
  /** What `--plain` calls it: its variable, header, flag or key, or else a mark. */
  name: string;
  /** What a variable or keyring entry for it is named after. */
  title: string;
  /** Exactly the text that a reference would replace. */
  value: string;
  /** Where it stands, such as `env`, `API_KEY`. */
  keyPath: KeyPath;
  certainty: Certainty;
  /** The whole text that it stands in, from `start`. */
  text: string;
  start: number;
  /** Whether the text has more than the secret, as a URL has more than its password. */
  isPart: boolean;
  /** The text, fit to be shown, with `replacement` for this secret. */
  replacedBy(replacement: string): string;
}

/** How much is shown on either side of a secret. */
const CONTEXT = 100;

function mapStrings<T>(value: T, change: (text: string, keyPath: KeyPath, position: Position) => string): T {
  const visit = (item: unknown, keyPath: KeyPath, position: Position = {}): unknown => {
    if (typeof item === 'string') return change(item, keyPath, position);
    if (Array.isArray(item)) {
      const positions = positionsOf(item);
      return item.map((each, index) => visit(each, [...keyPath, String(index)], positions[index]));
    }
    if (typeof item === 'number' && namesSecret(position.key ?? '')) {
      const changed = change(String(item), keyPath, position);
      return changed === String(item) ? item : changed;
    }
    // Codex's table from a header's name to a variable's name holds no values.
    if (!isRecord(item) || position.key === 'env_http_headers') return item;
    return mapValues(item, (each, key) =>
      visit(each, [...keyPath, key], { key, isField: keyPath.length === 0 && /^(?:url|command)$/.test(key) }),
    );
  };
  return visit(value, []) as T;
}

/** One spelling for each name that `--plain` takes. */
export function plainKey(name: string): string {
  return name.replace(/^-+/, '').toLowerCase();
}

function markFor(text: string, keyPath: KeyPath, { start, end }: Range): string {
  return markOf(text.slice(start, end), [...keyPath, start].join('.'));
}

function replaceFindings<T>(
  value: T,
  plain: readonly string[],
  replace: (finding: Finding, text: string, keyPath: KeyPath, all: readonly Finding[]) => string,
): T {
  const exempt = new Set(plain.map(plainKey));
  const hasMarks = plain.some(isMark);
  return mapStrings(value, (text, keyPath, position) => {
    const found = findIn(text, position, exempt);
    const all = hasMarks ? found.filter((finding) => !exempt.has(markFor(text, keyPath, finding))) : found;
    return replaceRanges(text, all, (finding) => replace(finding, text, keyPath, all));
  });
}

function secretOf(finding: Finding, text: string, keyPath: KeyPath, all: readonly Finding[]): Secret {
  const { name = markFor(text, keyPath, finding), title, certainty, start, end } = finding;
  const replacedBy = (replacement: string): string => {
    const others = all.filter((each) => each.start < start);
    const before = replaceRanges(text.slice(0, start), others, () => REDACTED);
    const after = replaceRanges(text, all, () => REDACTED).slice(before.length + REDACTED.length);
    const head = before.length > CONTEXT ? `…${before.slice(-CONTEXT)}` : before;
    return head + replacement + (after.length > CONTEXT ? `${after.slice(0, CONTEXT)}…` : after);
  };
  const value = text.slice(start, end);
  return { name, title, value, keyPath, certainty, text, start, isPart: value !== text, replacedBy };
}

/** Replaces each literal credential in a definition or an entry, except those that `plain` names. */
export function replaceSecrets<T>(value: T, replace: (secret: Secret) => string, plain: readonly string[] = []): T {
  return replaceFindings(value, plain, (...found) => replace(secretOf(...found)));
}

/** A reference means nothing in an agent's own setting, and cannot stand inside another. */
export function isMovable({ keyPath, value, text, start }: Secret): boolean {
  const isDefault = /\$\{\w+:-[^}]*$/.test(text.slice(Math.max(0, start - CONTEXT), start));
  return keyPath[0] !== 'extras' && !value.includes('${') && !isDefault;
}

export function findSecrets(value: unknown, plain: readonly string[] = []): Secret[] {
  const found: Secret[] = [];
  replaceSecrets(value, (secret) => String(found.push(secret)), plain);
  return found;
}

export function redact<T>(value: T, plain: readonly string[] = []): T {
  return replaceFindings(value, plain, () => REDACTED);
}

/** For our own sentences, in which a name that a file gave us may be a token. */
export function redactTokens(text: string): string {
  return replaceRanges(text, tokenSpans(text), () => REDACTED);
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
      return holdsLiteral(text.slice(schemeLength(text))) ? REDACTED : text;
    }
    return text.replace(/([?&][\w.-]+=)([^&\s]+)/g, (pair, name: string, value: string) =>
      holdsLiteral(value) ? name + REDACTED : pair,
    );
  });
  return redact(hidden, plain);
}

/** "variable API_KEY", for messages that name a secret by its key alone. */
export function describeSecret({ name, keyPath: [field = '', key, setting] }: Secret): string {
  if (field === 'env') return `variable ${key}`;
  if (field === 'headers') return `header ${key}`;
  if (!isMark(name)) return field === name ? field : `${{ args: 'arguments', url: 'URL' }[field] ?? field} (${name})`;
  if (field === 'args') return `argument ${Number(key) + 1}`;
  return field === 'extras' && setting ? `extras (${redactText(setting)})` : field;
}
