import type { Json, JsonObject, KeyPath } from '../../model/json.js';
import { DocumentError } from '../error.js';
import { isContainer, type Member, membersOf, type Patch } from '../patch.js';

/** The lines of one table, without indentation. */
export type Table = [header: string, ...pairs: string[]];

export function spellTomlEntry(keyPath: KeyPath, value: Json): string {
  const container = isContainer(value) ? value : new Map([[keyPath.at(-1) ?? '', value]]);
  const path = isContainer(value) ? keyPath : keyPath.slice(0, -1);
  return spellTables(path, container)
    .flatMap((table) => (path.length > 0 ? table : table.slice(1)))
    .join('\n');
}

/** An entry is one table, with inline tables in it. A container that only leads to entries needs no header. */
export function spellTables(path: KeyPath, container: JsonObject | Patch): Table[] {
  if (!(container instanceof Map)) return [spellTable(path, membersOf(container))];
  const members = membersOf(container);
  const pairs = members.filter(([, value]) => !isContainer(value));
  const inner = members.flatMap(([key, value]) => (isContainer(value) ? spellTables([...path, key], value) : []));
  return pairs.length > 0 ? [spellTable(path, pairs), ...inner] : inner;
}

/** A value on one line of TOML 1.0, after its key unless the path is empty. */
export function spellToml(path: KeyPath, value: Json | Patch): string {
  if (path.length > 0) return `${spellKeys(path)} = ${spellToml([], value)}`;
  if (value === null) throw new DocumentError('TOML has no null');
  if (typeof value === 'string') return spellString(value);
  // An integer may not pass 64 bits, so one that is no longer exact is written as the float that it is.
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toExponential();
  if (Array.isArray(value)) return `[${value.map((element) => spellToml([], element)).join(', ')}]`;
  if (!isContainer(value)) return String(value);
  const pairs = spellPairs(membersOf(value));
  return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
}

function spellTable(path: KeyPath, members: readonly Member[]): Table {
  return [`[${spellKeys(path)}]`, ...spellPairs(members)];
}

function spellPairs(members: readonly Member[]): string[] {
  return members.map(([key, value]) => spellToml([key], value));
}

function spellKeys(path: KeyPath): string {
  return path.map((key) => (/^[\w-]+$/.test(key) ? key : spellString(key))).join('.');
}

/** JSON's escapes are all valid in TOML, which also wants one for DEL. */
function spellString(text: string): string {
  if (/[\ud800-\udfff]/u.test(text)) throw new DocumentError('TOML cannot hold half of a surrogate pair');
  return JSON.stringify(text).replaceAll('\x7f', '\\u007f');
}
