import type { KeyPath } from '../../model/json.js';
import { errorAt, MAX_DEPTH, TOO_DEEP } from '../error.js';
import type { List } from '../list.js';
import type { Item, Pair } from '../steps.js';
import { parseTomlValue } from './parse.js';

/** A header, or a key with its value. Its path starts at the top of the file. */
export interface Statement extends Item {
  /** The header that a pair stands under. */
  header?: Statement;
  lineStart: number;
  /** Past its comment and its line end. */
  nextLine: number;
}

const BLANK = /(?:[ \t\r\n]+|#[^\n]*)*/y;
const SPACES = /[ \t]*/y;
const REST_OF_LINE = /[^\n]*\n?/y;
const KEY = /[\w-]+|'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"/y;
const STRING = [
  /"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"{3,5}/,
  /'''[\s\S]*?'{3,5}/,
  /"[^"\\]*(?:\\.[^"\\]*)*"/,
  /'[^']*'/,
]
  .map(({ source }) => source)
  .join('|');
const SCALAR = new RegExp(String.raw`${STRING}|[\w.+-]+`, 'y');
const LINE_OF_DOTS = new RegExp(String.raw`(?:^|\n)(?:[^.\n]*\.){${MAX_DEPTH}}`);
const AROUND_DOTS = new RegExp(String.raw`${STRING}|#[^\n]*|\\.|[.=,\n]`, 'g');
const DATE_START = /\d{4}-|\d\d:/y;
const TIME = /\d\d:\d\d(?::\d\d(?:\.\d+)?)?/.source;
const DATE = new RegExp(
  String.raw`(?:\d{4}-\d\d-\d\d(?:[Tt ]${TIME}(?:[Zz]|[+-]\d\d:\d\d)?)?|${TIME})(?=[ \t]*(?:[\r\n,\]}#]|$))`,
  'y',
);

/** Refuses a key of too many parts before the library builds a table for each, which could take all memory. */
export function checkKeyLengths(bytes: Buffer, text: string): void {
  if (!LINE_OF_DOTS.test(text)) return;
  let dots = 0;
  for (const { 0: token, index } of text.matchAll(AROUND_DOTS)) {
    if ('=,\n'.includes(token)) dots = 0;
    if (token === '.' && ++dots === MAX_DEPTH) throw errorAt(bytes, Buffer.byteLength(text.slice(0, index)), TOO_DEEP);
  }
}

/** Finds where things stand in text that smol-toml, which gives no positions, has already validated. */
export class TomlScanner {
  /** One character for each byte, so that its offsets are those of the file. */
  readonly text: string;

  constructor(readonly bytes: Buffer) {
    this.text = bytes.toString('latin1');
  }

  statements(): Statement[] {
    const statements: Statement[] = [];
    let header: Statement | undefined;
    for (let at = this.skip(BLANK, 0); at < this.text.length; ) {
      const isHeader = this.text[at] === '[';
      const item = isHeader ? this.headerAt(at) : this.pairAt(at, header?.path ?? []);
      const statement: Statement = Object.assign(item, {
        header: isHeader ? undefined : header,
        lineStart: this.text.lastIndexOf('\n', at) + 1,
        nextLine: this.skip(REST_OF_LINE, item.end),
      });
      if (isHeader) header = statement;
      statements.push(statement);
      at = this.skip(BLANK, statement.nextLine);
    }
    return statements;
  }

  listAt(start: number): List {
    const isTable = this.text[start] === '{';
    const items: Pair[] = [];
    let at = this.skip(BLANK, start + 1);
    while (this.text[at] !== (isTable ? '}' : ']')) {
      const item = isTable ? this.pairAt(at, []) : { path: [], start: at, valueStart: at, end: this.skipValue(at) };
      items.push(item);
      at = this.skip(BLANK, item.end);
      if (this.text[at] === ',') at = this.skip(BLANK, at + 1);
    }
    return { start, end: at + 1, items };
  }

  private headerAt(start: number): Item {
    const brackets = this.text[start + 1] === '[' ? 2 : 1;
    const path: string[] = [];
    return { path, start, end: this.readKeys(start + brackets, path) + brackets };
  }

  private pairAt(start: number, table: KeyPath): Pair {
    const path = [...table];
    const valueStart = this.skip(SPACES, this.readKeys(start, path) + 1);
    return { path, start, valueStart, end: this.skipValue(valueStart) };
  }

  /** Adds the parts of a dotted key to `path`, and gives the offset of the equals sign or bracket after it. */
  private readKeys(start: number, path: string[]): number {
    let at = start - 1;
    do {
      const keyStart = this.skip(SPACES, at + 1);
      const keyEnd = this.skip(KEY, keyStart);
      const quoted = this.text[keyStart] === '"' || this.text[keyStart] === "'";
      path.push(
        quoted
          ? String(parseTomlValue(this.bytes.toString('utf8', keyStart, keyEnd)))
          : this.text.slice(keyStart, keyEnd),
      );
      at = this.skip(SPACES, keyEnd);
    } while (this.text[at] === '.');
    return at;
  }

  private skipValue(start: number): number {
    if (this.text[start] === '{' || this.text[start] === '[') return this.listAt(start).end;
    DATE_START.lastIndex = start;
    return DATE_START.test(this.text) ? this.skip(DATE, start, 'a date is not valid') : this.skip(SCALAR, start);
  }

  private skip(pattern: RegExp, start: number, cause: string = 'it is not valid TOML'): number {
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) throw errorAt(this.bytes, start, cause);
    return pattern.lastIndex;
  }
}
