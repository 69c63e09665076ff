import { errorAt, MAX_DEPTH, TOO_DEEP } from '../error.js';
import type { List } from '../list.js';
import type { Pair } from '../steps.js';
import { QUOTE, skipBlank, skipLiteral, skipString, unexpected } from './tokens.js';

export const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const COMMA = 0x2c;
const COLON = 0x3a;

/** The objects this near the top may span most of a file, so the first pass lists them and spares a second. */
const LISTED_DEPTH = 2;

/** Validates a whole file in one pass that builds no values, and finds the members of its objects. */
export class JsonScanner {
  /** Undefined for a file with no value in it. */
  readonly root: Pair | undefined;
  private readonly lists = new Map<number, List>();
  private readonly keys = new Map<number, Map<string | undefined, Pair>>();

  constructor(
    readonly bytes: Buffer,
    /** Whether comments and trailing commas are allowed. */
    readonly lenient: boolean,
  ) {
    const start = skipBlank(bytes, 0, lenient);
    if (start === bytes.length) return;
    this.root = { path: [], start, valueStart: start, end: this.skipValue(start, 0) };
    const rest = skipBlank(bytes, this.root.end, lenient);
    if (rest < bytes.length) throw errorAt(bytes, rest, 'there is more text after the end');
  }

  listAt(start: number): List {
    if (!this.lists.has(start)) this.skipList(start, LISTED_DEPTH, []);
    return this.lists.get(start) as List;
  }

  /** A member of the object that starts at an offset. Of duplicates it is the last, as for `JSON.parse`. */
  memberAt(start: number, key: string): Pair | undefined {
    const members = this.keys.get(start) ?? new Map(this.listAt(start).items.map((item) => [item.path[0], item]));
    this.keys.set(start, members);
    return members.get(key);
  }

  private skipValue(start: number, depth: number): number {
    const byte = this.bytes[start];
    if (byte === QUOTE) return skipString(this.bytes, start);
    if (byte !== OPEN_BRACE && byte !== OPEN_BRACKET) return skipLiteral(this.bytes, start);
    if (depth === MAX_DEPTH) throw errorAt(this.bytes, start, TOO_DEEP);
    return this.skipList(start, depth + 1, byte === OPEN_BRACE && depth < LISTED_DEPTH ? [] : undefined);
  }

  /** Remembers the list when it is given `items` to fill. */
  private skipList(start: number, depth: number, items: Pair[] | undefined): number {
    const { bytes, lenient } = this;
    const isObject = bytes[start] === OPEN_BRACE;
    const close = isObject ? CLOSE_BRACE : CLOSE_BRACKET;
    let at = skipBlank(bytes, start + 1, lenient);
    while (bytes[at] !== close) {
      const keyEnd = isObject ? this.skipKey(at) : at;
      const valueStart = isObject ? this.skipColon(keyEnd) : at;
      const end = this.skipValue(valueStart, depth);
      items?.push({
        path: isObject ? [JSON.parse(bytes.toString('utf8', at, keyEnd))] : [],
        start: at,
        valueStart,
        end,
      });
      at = this.skipComma(end, close);
    }
    if (items) this.lists.set(start, { start, end: at + 1, items });
    return at + 1;
  }

  private skipKey(start: number): number {
    if (this.bytes[start] !== QUOTE) throw unexpected(this.bytes, start, 'a key in double quotes is missing');
    return skipString(this.bytes, start);
  }

  private skipColon(start: number): number {
    const at = skipBlank(this.bytes, start, this.lenient);
    if (this.bytes[at] !== COLON) throw unexpected(this.bytes, at, 'a colon is missing');
    return skipBlank(this.bytes, at + 1, this.lenient);
  }

  /** Goes from the end of an item to the next one, or to the closing bracket. */
  private skipComma(start: number, close: number): number {
    const { bytes, lenient } = this;
    const at = skipBlank(bytes, start, lenient);
    const byte = bytes[at];
    if (byte === close) return at;
    if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) throw errorAt(bytes, at, 'the brackets do not match');
    if (byte !== COMMA) throw unexpected(bytes, at, 'a comma is missing');
    const next = skipBlank(bytes, at + 1, lenient);
    if (bytes[next] === close && !lenient) {
      throw errorAt(bytes, at, 'it has a trailing comma, which plain JSON does not allow');
    }
    return next;
  }
}
