// Every language escapes a different set of characters, so a text is decoded instead of guessing how it was encoded.

/** One character of percent-encoded UTF-8, or one escape of JSON. */
const ESCAPE =
  /%[0-7][\da-f]|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}|\\(?:u[\da-f]{4}|["'\\/nrt])/gi;
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

export interface Decoded {
  text: string;
  /** Where an index of `text` lies in the original. Indexes must be asked for in ascending order. */
  originalIndex(index: number): number;
}

export function decodeEscapes(original: string): Decoded {
  // For each escape: where it ends in the decoded text, and how much shorter that text is by then.
  const ends: number[] = [];
  const shifts: number[] = [];
  const text = original.replace(ESCAPE, (sequence: string, index: number) => {
    const character = decode(sequence);
    const shift = (shifts.at(-1) ?? 0) + sequence.length - character.length;
    shifts.push(shift);
    ends.push(index + sequence.length - shift);
    return character;
  });
  let passed = 0;
  const originalIndex = (index: number): number => {
    while ((ends[passed] ?? Infinity) <= index) passed++;
    return index + (shifts[passed - 1] ?? 0);
  };
  return { text, originalIndex };
}

function decode(sequence: string): string {
  if (sequence.startsWith('%')) return Buffer.from(sequence.replaceAll('%', ''), 'hex').toString();
  const rest = sequence.slice(1);
  return rest.length > 1 ? String.fromCharCode(Number.parseInt(rest.slice(1), 16)) : (CONTROLS[rest] ?? rest);
}
