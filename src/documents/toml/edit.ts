import type { Layout } from '../gaps.js';
import { isContainer, type Member, type Patch } from '../patch.js';
import { rewrite, type Syntax } from '../rewrite.js';
import { applySplices, lacksFinalLineEnd, lineEndOf, type Splice } from '../splice.js';
import { type Addition, isPair, stepsFor } from '../steps.js';
import { parseTomlValue } from './parse.js';
import { type Statement, TomlScanner } from './scan.js';
import { spellTables, spellToml, type Table } from './spell.js';

export function editToml(bytes: Buffer, patch: Patch): Buffer {
  const lineEnd = lineEndOf(bytes);
  if (!lacksFinalLineEnd(bytes)) return editLines(bytes, patch, lineEnd);
  // A final line end is lent for the edit, so that the last line needs no rules of its own.
  const edited = editLines(Buffer.concat([bytes, Buffer.from(lineEnd)]), patch, lineEnd);
  return edited.subarray(0, edited.at(-2) === 0x0d ? -2 : -1);
}

function editLines(bytes: Buffer, patch: Patch, lineEnd: string): Buffer {
  const scanner = new TomlScanner(bytes);
  const { text } = scanner;
  const { removals, updates, additions } = stepsFor(scanner.statements(), patch);
  const syntax: Syntax = {
    bytes,
    listAt: (start) => scanner.listAt(start),
    read: ({ valueStart, end }) => parseTomlValue(bytes.toString('utf8', valueStart, end)),
    spell: spellToml,
    breaksLines: false,
    sorted: false,
  };
  const layout: Layout = { multiline: false, indent: '', unit: '  ', lineEnd, space: ' ' };
  const placed = additions.map((addition) => place(text, addition, lineEnd));
  const pairs = placed.flatMap((each) => each.pairs);
  const tables = placed.map((each) => each.tables).join('');
  return applySplices(bytes, [
    ...updates.flatMap(([pair, change]) => rewrite(syntax, pair, change, { ...layout, indent: indentOf(text, pair) })),
    ...deleteStatements(text, removals),
    ...pairs,
    // New tables go last, where they come between no comment and its subject. A file does not start with a blank line.
    insertAt(text.length, text === '' && pairs.length === 0 ? tables.slice(lineEnd.length) : tables),
  ]);
}

/** Spells the new members of one table: pairs for where that table stands, and tables for the end of the file. */
function place(text: string, addition: Addition<Statement>, lineEnd: string): { pairs: Splice[]; tables: string } {
  const { parent, siblings, members } = addition;
  const tableDepth = (statement: Statement): number =>
    (isPair(statement) ? statement.header : statement)?.path.length ?? 0;
  // The parent's header or the last pair that spells it. A table that only its sub-tables imply has neither.
  const anchor = siblings.findLast((statement) => tableDepth(statement) <= parent.length);
  // A map inside an entry, such as `env`, is written inline, to keep the entry in one piece.
  const isInEntry = anchor !== undefined && isPair(anchor) && parent.length > 1;
  const hasPlace = anchor !== undefined || parent.length === 0;
  const staysHere = ([, value]: Member): boolean =>
    hasPlace && (!isContainer(value) || (isInEntry && !(value instanceof Map)));
  const prefix = parent.slice(anchor ? tableDepth(anchor) : 0);
  const indent = indentOf(text, anchor);
  const lines = members.filter(staysHere).map(([key, value]) => indent + spellToml([...prefix, key], value) + lineEnd);
  const tables = spellTables(parent, new Map(members.filter((member) => !staysHere(member))));
  const model = siblings.findLast((statement) => statement.header?.path.length === parent.length + 1);
  return {
    pairs: lines.length > 0 ? [insertAt(anchor?.nextLine ?? 0, lines.join(''))] : [],
    tables: tables.map((table) => setOut(text, table, model, lineEnd)).join(''),
  };
}

/** A table after a blank line, indented like a pair of one of its siblings and that pair's header. */
function setOut(text: string, [header, ...pairs]: Table, model: Statement | undefined, lineEnd: string): string {
  const lines = ['', indentOf(text, model?.header) + header, ...pairs.map((pair) => indentOf(text, model) + pair)];
  return lines.join(lineEnd) + lineEnd;
}

/** A table goes from its header to its last pair, with the blank line that set it apart. Comments around it stay. */
function deleteStatements(text: string, removals: ReadonlySet<Statement>): Splice[] {
  const splices = new Map<Statement, Splice>();
  for (const statement of [...removals].sort((a, b) => a.start - b.start)) {
    const table = statement.header && splices.get(statement.header);
    if (table) table.end = statement.nextLine;
    else splices.set(statement, isPair(statement) ? deletePair(text, statement) : deleteHeader(text, statement));
  }
  // Tables at the very top have no blank line above them, so they take the one below.
  let top: Splice | undefined;
  for (const [statement, splice] of splices) {
    if (isPair(statement) || splice.start !== (top?.end ?? 0)) break;
    top = splice;
  }
  const [first] = splices.keys();
  if (top && first?.lineStart === 0) top.end += /^\r?\n/.exec(text.slice(top.end, top.end + 2))?.[0].length ?? 0;
  return [...splices.values()];
}

function deleteHeader(text: string, { lineStart, nextLine }: Statement): Splice {
  const blank = /(?:^|\n)(\r?\n)$/.exec(text.slice(Math.max(0, lineStart - 3), lineStart))?.[1] ?? '';
  return { start: lineStart - blank.length, end: nextLine, text: '' };
}

function deletePair(text: string, { lineStart, start, end, nextLine }: Statement): Splice {
  const comment = text.slice(end, nextLine).indexOf('#');
  return comment === -1 ? { start: lineStart, end: nextLine, text: '' } : { start, end: end + comment, text: '' };
}

function indentOf(text: string, statement: Statement | undefined): string {
  return statement ? text.slice(statement.lineStart, statement.start) : '';
}

function insertAt(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}
