// Turns a line of credential-cases.ts into an entry.

const [LOWER, UPPER, DIGITS] = ['abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', '0123456789'];
const MIX = LOWER + UPPER + DIGITS;
const ALPHABETS: Record<string, string> = {
  hex: `${DIGITS}abcdef`,
  low: LOWER + DIGITS,
  up: UPPER + DIGITS,
  mix: MIX,
  url: `${MIX}-_`,
  std: `${MIX}+/`,
};

export type Random = () => number;

export function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

function draw(what: string, random: Random): string {
  if (what.startsWith('base64 ')) return Buffer.from(what.slice(7)).toString('base64');
  if (what === 'uuid') return [8, 4, 4, 4, 12].map((length) => draw(`hex${length}`, random)).join('-');
  const alphabet = ALPHABETS[what.replace(/\d+/, '')];
  const length = Number(what.replace(/\D+/, ''));
  return Array.from({ length }, () => alphabet[Math.floor(random() * alphabet.length)]).join('');
}

export function fill(line: string, random: Random): { entry: object; secrets: string[] } {
  let filled = line;
  while (filled.includes('‹')) filled = filled.replace(/‹([^‹›]*)›/g, (_mark, what) => draw(what, random));
  const secrets = [...filled.matchAll(/«(.*?)»/g)].map(([, secret]) => secret);
  const [, place, text] = /^(\w+) (.*)$/.exec(filled.replace(/[«»]/g, '')) ?? [];
  const [, name, value] = /^(.*?)(?:=|: )(.*)$/.exec(text) ?? [];
  const entries = {
    env: { env: { [name]: value } },
    header: { headers: { [name]: value } },
    args: { args: text.split('  ') },
  };
  return { entry: entries[place] ?? { [place]: text }, secrets };
}
