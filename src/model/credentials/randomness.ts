// Tells characters that a machine drew from words that a person wrote.
// Entropy cannot: at these lengths `AcmeSearchServer` has about as much of it as a key.

/** For each letter from a to z, the letters that often follow it in English and in the names of software. */
const FOLLOWERS = `bcdfgiklmnprstuvwy aeijlorsuy aehiklorstu adeiklorsu abcdefgilmnopqrstvwxy aefiloruy aeghilnorsu aeiot
  abcdefglmnoprstvxz aeosu aeis adeilopstuy abeilmopsu acdefgiklnopstuvy abcdfgijklmnoprstuvwx aehiloprstu lu
  acdefgikmnorstuvy acdehiklmopstuy acehiloprstuwy abcdegilmnprstx aeiu aehinors pt alnops ae`;

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

let followers: string[] | undefined;

function classOf(character: string): 'digit' | 'upper' | 'lower' {
  if (character <= '9') return 'digit';
  return character <= 'Z' ? 'upper' : 'lower';
}

function stumbles(first: string, second: string): boolean {
  const [from, to] = [classOf(first), classOf(second)];
  if (from !== to && !(from === 'upper' && to === 'lower')) return true;
  followers ??= FOLLOWERS.split(/\s+/);
  return to !== 'digit' && !followers[first.toLowerCase().charCodeAt(0) - 97]?.includes(second.toLowerCase());
}

function stumblesIn(piece: string): number {
  let count = 0;
  for (let at = 1; at < piece.length; at++) count += Number(stumbles(piece.charAt(at - 1), piece.charAt(at)));
  return count;
}

/** Reading stumbles at about three characters in four of a random text, and at one in five of a name. */
function isNoise(piece: string, long: number): boolean {
  if (piece.length < 6 || !/\D/.test(piece)) return false;
  // Hex has too few letters to be judged by their order.
  if (/^(?:0x)?[\da-f]{8,}$|[\da-f]{24}/i.test(piece) && /\d/.test(piece)) return true;
  // The longer the piece, the less chance can move its share.
  if (stumblesIn(piece) < (piece.length < long ? 0.44 : 0.37) * (piece.length - 1)) return false;
  // A name of many short words stumbles at each of them, but most of it is still words.
  const words = (piece.match(/[A-Z][a-z]{2,}/g) ?? []).filter(
    (word) => /[aeiouy]/i.test(word) && stumblesIn(word) * 4 <= word.length,
  );
  return words.join('').length < 0.55 * piece.length;
}

/** How many characters of a text look random. A piece that is at least `long` is held to a lower bar. */
function noiseIn(text: string, long: number): number {
  if (UUID.test(text)) return 32;
  let noise = 0;
  for (const [run] of text.matchAll(/[\w+-]+/g)) {
    const pieces = run.split(/[_+-]/);
    // Base64 has these marks too, but fewer of them than a name has.
    const mayBeBase64 = pieces.length <= run.length / 5 && /[a-z][A-Z]/.test(run) && isNoise(pieces.join(''), long);
    noise += mayBeBase64 ? run.length : pieces.filter((piece) => isNoise(piece, long)).join('').length;
  }
  return noise;
}

/** Random enough to be taken for a credential with no other sign. */
export function isRandom(text: string): boolean {
  return text.length >= 16 && noiseIn(text, 20) >= 16;
}

/** Random enough where the name or the place is a sign too. */
export function isSomewhatRandom(text: string): boolean {
  return noiseIn(text, 12) >= 8;
}
