// Opens the encodings in which a URL or a variable carries other text.

export interface Decoded {
  text: string;
  /** For each position in `text`, and for its end, the position in the encoded text. */
  positions: number[];
}

/** Undefined when there is nothing to decode. Only ASCII is decoded, since all syntax is ASCII. */
export function fromPercent(encoded: string): Decoded | undefined {
  if (!encoded.includes('%')) return undefined;
  const positions: number[] = [];
  let done = 0;
  const text = encoded.replace(/%([0-7][\da-f])/gi, (_escape, code: string, at: number) => {
    while (done <= at) positions.push(done++);
    done = at + 3;
    return String.fromCharCode(Number.parseInt(code, 16));
  });
  while (done <= encoded.length) positions.push(done++);
  return text === encoded ? undefined : { text, positions };
}

/** Undefined unless it decodes to readable text. */
export function fromBase64(encoded: string): string | undefined {
  if (encoded.length < 12 || !/^[\w+/-]+={0,2}$/.test(encoded)) return undefined;
  const text = Buffer.from(encoded, 'base64').toString();
  return /[^\t\n\r -~\u00a0-\ufffc]/.test(text) ? undefined : text;
}
