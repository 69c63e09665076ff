// Draws the random parts of a made-up credential: ‹hex32›, ‹uuid›, ‹base64 TEXT› and the like.

const [LOWER, UPPER, DIGITS] = ['abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', '0123456789'];
const MIX = LOWER + UPPER + DIGITS;
const ALPHABETS = {
  num: DIGITS,
  hex: `${DIGITS}abcdef`,
  low: LOWER + DIGITS,
  up: UPPER + DIGITS,
  mix: MIX,
  url: `${MIX}-_`,
  std: `${MIX}+/`,
};

function draw(what, luck) {
  if (what.startsWith('base64 ')) return Buffer.from(what.slice(7)).toString('base64');
  if (what === 'uuid') return [8, 4, 4, 4, 12].map((length) => draw(`hex${length}`, luck)).join('-');
  const alphabet = ALPHABETS[what.replace(/\d+/, '')];
  const length = Number(what.replace(/\D+/, ''));
  return Array.from({ length }, () => luck.pick(alphabet)).join('');
}

/** Returns the text with its parts drawn, and the credentials that «…» marked in it. `luck` comes from `dice`. */
export function drawCase(template, luck) {
  let filled = template;
  while (filled.includes('‹')) filled = filled.replace(/‹([^‹›]*)›/g, (_mark, what) => draw(what, luck));
  return { text: filled.replace(/[«»]/g, ''), secrets: [...filled.matchAll(/«(.*?)»/g)].map(([, secret]) => secret) };
}
