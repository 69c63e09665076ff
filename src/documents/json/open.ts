import { getNodeValue, type Node, parseTree } from 'jsonc-parser';
import type { KeyPath } from '../../model/json.js';
import type { Editor } from '../editor.js';
import { type DocumentError, errorAt, prove } from '../error.js';
import { isPatched, type Patch } from '../patch.js';
import { rewrite, type Syntax } from '../rewrite.js';
import { applySplices, lacksFinalLineEnd, lineEndOf, type Splice } from '../splice.js';
import type { Pair } from '../steps.js';
import { JsonScanner, OPEN_BRACE } from './scan.js';
import { DEFAULT_LAYOUT, spellJson } from './spell.js';

/** A value shorter than this is cheaper to parse again than to leave out of a proof. */
const WORTH_ELIDING = 64;

export function openJson(bytes: Buffer, lenient: boolean): Editor {
  const scanner = new JsonScanner(bytes, lenient);
  const notObject = (pair: Pair | undefined): DocumentError =>
    errorAt(bytes, pair?.valueStart ?? 0, `${pair === scanner.root ? 'the top level' : 'a value'} is not an object`);
  const find = (keyPath: KeyPath): Pair | undefined => {
    let pair = scanner.root;
    if (pair && bytes[pair.valueStart] !== OPEN_BRACE) throw notObject(pair);
    for (const key of keyPath) {
      if (!pair) break;
      if (bytes[pair.valueStart] !== OPEN_BRACE) throw notObject(pair);
      pair = scanner.memberAt(pair.valueStart, key);
    }
    return pair;
  };
  return {
    get(keyPath: KeyPath): unknown {
      const pair = find(keyPath);
      if (!pair) return keyPath.length === 0 ? {} : undefined;
      return read(scanner, pair);
    },
    notContainer: (keyPath: KeyPath): DocumentError => notObject(find(keyPath)),
    edit(patch: Patch, sorted: boolean): Buffer {
      const splices = splicesFor(scanner, patch, sorted);
      prove(() => {
        const elisions = scanner.root ? elideUntouched(scanner, scanner.root, patch) : [];
        const parse = (changes: Splice[]): unknown => openJson(applySplices(bytes, changes), lenient).get([]);
        return isPatched(parse(elisions), parse([...elisions, ...splices]), patch);
      });
      return applySplices(bytes, splices);
    },
  };
}

function read({ bytes, lenient }: JsonScanner, { valueStart, end }: Pair): unknown {
  const text = bytes.toString('utf8', valueStart, end);
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!lenient) throw error;
    // Unlike the library's `parse`, this keeps `__proto__` as an ordinary key.
    return getNodeValue(parseTree(text, [], { allowTrailingComma: true }) as Node);
  }
}

function splicesFor(scanner: JsonScanner, patch: Patch, sorted: boolean): Splice[] {
  const { bytes, root } = scanner;
  const layout = { ...DEFAULT_LAYOUT, lineEnd: lineEndOf(bytes) };
  if (!root) {
    const text = (lacksFinalLineEnd(bytes) ? layout.lineEnd : '') + spellJson([], patch, layout) + layout.lineEnd;
    return [{ start: bytes.length, end: bytes.length, text }];
  }
  const syntax: Syntax = {
    bytes,
    listAt: (start) => scanner.listAt(start),
    read: (pair) => read(scanner, pair),
    spell: spellJson,
    breaksLines: true,
    sorted,
  };
  return rewrite(syntax, root, patch, layout);
}

/**
 * Puts a number of its own in place of each long value that the patch does not name, so that the proof parses little
 * of a huge file. That is sound: these values are already validated, and a splice that reached into one would overlap.
 */
function elideUntouched(scanner: JsonScanner, object: Pair, patch: Patch): Splice[] {
  return scanner.listAt(object.valueStart).items.flatMap((item) => {
    const { path, valueStart, end } = item;
    const [key = ''] = path;
    if (end - valueStart < WORTH_ELIDING) return [];
    if (!patch.has(key)) return [{ start: valueStart, end, text: String(valueStart) }];
    const change = patch.get(key);
    const counts = item === scanner.memberAt(object.valueStart, key);
    return change instanceof Map && counts ? elideUntouched(scanner, item, change) : [];
  });
}
