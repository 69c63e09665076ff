// Finds, replaces and hides the literal credentials in a definition or an entry. docs/credentials.md has the rules.
import { type Position, positionsOf } from './credentials/arguments.js';
import { findIn } from './credentials/find.js';
import { schemeLength } from './credentials/judgement.js';
import { namesSecret } from './credentials/names.js';
import { holdsLiteral } from './credentials/references.js';
import { tokenSpans } from './credentials/shapes.js';
import type { Certainty, Range } from './credentials/span.js';
import { isRecord, type KeyPath, mapValues, own } from './json.js';

export const REDACTED = '[redacted]';

export interface Secret {
  /** What `--plain` calls it. */
  name: string;
  /** Exactly the text that a reference would replace. */
  value: string;
  /** Where it stands, such as `env`, `API_KEY`. */
  keyPath: KeyPath;
  certainty: Certainty;
}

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
    return mapValues(item, (each, key) => visit(each, [...keyPath, key], { key }));
  };
  return visit(value, []) as T;
}

function replaceRanges<R extends Range>(text: string, ranges: readonly R[], replace: (range: R) => string): string {
  let result = '';
  let done = 0;
  for (const range of ranges) {
    result += text.slice(done, range.start) + replace(range);
    done = range.end;
  }
  return result + text.slice(done);
}

/** Replaces each literal credential in a definition or an entry, except those that `plain` names. */
export function replaceSecrets<T>(value: T, replace: (secret: Secret) => string, plain: readonly string[] = []): T {
  const exempt = new Set(plain.map((name) => name.replace(/^-+/, '').toLowerCase()));
  return mapStrings(value, (text, keyPath, position) =>
    replaceRanges(text, findIn(text, position, exempt), ({ name, certainty, start, end }) =>
      replace({ name, value: text.slice(start, end), keyPath, certainty }),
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
export function describeSecret({ name, keyPath: [field = '', key] }: Secret): string {
  if (field === 'env') return `variable ${key}`;
  if (field === 'headers') return `header ${key}`;
  if (field === name) return field;
  return `${{ args: 'arguments', url: 'URL' }[field] ?? field} (${name})`;
}
