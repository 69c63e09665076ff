import type { Range } from '../model/credentials/span.js';

const ROOT = 0;

/**
 * Finds many strings in one pass over a text (Aho-Corasick). A regular expression would try each string at each
 * position, and refuses a long one.
 */
export class TextSearch {
  // A trie, with one index for each node. No node leads back to the root, so 0 also stands for "none".
  readonly #character: Uint16Array;
  readonly #firstChild: Int32Array;
  readonly #nextSibling: Int32Array;
  /** Most characters of a text are looked up at the root, which also has the most children. */
  readonly #rootChildren = new Map<number, number>();
  /** The node of the longest shorter suffix that is also in the trie. */
  readonly #fallback: Int32Array;
  /** The length of the longest string that ends at the node. */
  readonly #matchLength: Int32Array;
  #nodes = 1;

  constructor(strings: readonly string[]) {
    const size = strings.reduce((sum, { length }) => sum + length, 1);
    this.#character = new Uint16Array(size);
    this.#firstChild = new Int32Array(size);
    this.#nextSibling = new Int32Array(size);
    this.#fallback = new Int32Array(size);
    this.#matchLength = new Int32Array(size);
    for (const string of strings) this.#add(string);
    this.#linkFallbacks();
  }

  get isEmpty(): boolean {
    return this.#nodes === 1;
  }

  /** Every occurrence, in order. Those that overlap are joined. */
  spansIn(text: string): Range[] {
    const spans: Range[] = [];
    let node = ROOT;
    for (let index = 0; index < text.length; index++) {
      node = this.#step(node, text.charCodeAt(index));
      const length = this.#matchLength[node];
      if (length) addSpan(spans, { start: index + 1 - length, end: index + 1 });
    }
    return spans;
  }

  /** The end of each string that occurs at `start`. */
  endsFrom(text: string, start: number): number[] {
    const ends: number[] = [];
    let node = ROOT;
    for (let index = start; index < text.length; index++) {
      node = this.#child(node, text.charCodeAt(index));
      if (!node) break;
      if (this.#matchLength[node] === index + 1 - start) ends.push(index + 1);
    }
    return ends;
  }

  #add(string: string): void {
    let node = ROOT;
    for (let index = 0; index < string.length; index++) {
      const character = string.charCodeAt(index);
      node = this.#child(node, character) || this.#addChild(node, character);
    }
    this.#matchLength[node] = string.length;
  }

  #addChild(parent: number, character: number): number {
    const node = this.#nodes++;
    this.#character[node] = character;
    this.#nextSibling[node] = this.#firstChild[parent] ?? 0;
    this.#firstChild[parent] = node;
    if (parent === ROOT) this.#rootChildren.set(character, node);
    return node;
  }

  /** Breadth first, since a node's fallback is nearer to the root than the node. */
  #linkFallbacks(): void {
    const queue = [...this.#rootChildren.values()];
    for (const parent of queue) {
      for (let node = this.#firstChild[parent]; node; node = this.#nextSibling[node]) {
        const fallback = this.#step(this.#fallback[parent] ?? ROOT, this.#character[node] ?? 0);
        this.#fallback[node] = fallback;
        this.#matchLength[node] ||= this.#matchLength[fallback] ?? 0;
        queue.push(node);
      }
    }
  }

  #child(parent: number, character: number): number {
    if (parent === ROOT) return this.#rootChildren.get(character) ?? 0;
    let node = this.#firstChild[parent];
    while (node && this.#character[node] !== character) node = this.#nextSibling[node];
    return node ?? 0;
  }

  #step(from: number, character: number): number {
    for (let node = from; ; node = this.#fallback[node] ?? ROOT) {
      const child = this.#child(node, character);
      if (child || node === ROOT) return child;
    }
  }
}

/** Appends a span that ends no earlier than the others, and joins it with those that it overlaps. */
export function addSpan(spans: Range[], span: Range): void {
  let { start } = span;
  for (let last = spans.at(-1); last && last.end > start; last = spans.at(-1)) {
    start = Math.min(start, last.start);
    spans.pop();
  }
  spans.push({ start, end: span.end });
}
