// Places whose syntax says that a credential stands there.
import { isSwitch } from './harmless.js';
import { judge } from './judgement.js';
import { isSomewhatRandom } from './randomness.js';
import { BLANK, withDefaults } from './references.js';
import type { Range, Span } from './span.js';

interface Place {
  kind: Span['kind'];
  /** A text without this is spared the compiling of the pattern. */
  sign: string;
  /** Captures the value. Each attempt ends before the next can start, or is bounded, so the search is linear. */
  pattern: RegExp;
  holds: (value: string) => boolean;
}

function isPassword(value: string): boolean {
  const literal = withDefaults(value);
  return literal.includes(BLANK) ? isSomewhatRandom(literal) : !isSwitch(literal);
}

function isNoWord(value: string): boolean {
  return judge('key', value) !== undefined;
}

const PLACES: readonly Place[] = [
  { kind: 'password', sign: '@', pattern: /:\/\/[^\s/:]*:([^\s/]+)@/dg, holds: isPassword },
  // People paste passwords without escaping their slashes. After a port, the slash starts a path.
  {
    kind: 'password',
    sign: '@',
    pattern:
      /(?:postgres|mysql|maria|mongo|redis|amqp|mssql|neo4j)[\w+]{0,16}:\/\/[\w.%+-]*:(?![\d\0]{1,32}\/)([^\s?,;"':]+|[^\s@]{1,512})@/dg,
    holds: isPassword,
  },
  // A token in the user's place.
  {
    kind: 'password',
    sign: '@',
    pattern: /:\/\/([^\s/:?#@]+)(?::|:x-oauth-basic|:[xX]|:api_token)?@/dg,
    holds: isSomewhatRandom,
  },
  // Go's MySQL driver, Oracle's driver, and a login before a host with no scheme.
  {
    kind: 'password',
    sign: '@',
    pattern: /(?<![\w:/])\w+:(\S{1,512}?)@(?:tcp|unix)\(/dg,
    holds: (value) => !value.startsWith('//') && isPassword(value),
  },
  { kind: 'password', sign: '@', pattern: /(?:oracle:\w{1,8}:|sqlplus )\w{1,64}\/(\S{1,128})@/dg, holds: isPassword },
  {
    kind: 'password',
    sign: '@',
    pattern:
      /(?<![^\s="'])(?!npm:|mailto:)[\w.-]+[:/]([^\s/:]+)@(?!sha\d|latest|v\d)(?:[a-z][\w-]*[.:/]|\d+\.\d+\.\d+\.|\/\/|localhost)/dg,
    holds: isNoWord,
  },
  {
    kind: 'password',
    sign: '@',
    pattern: /(?<![^\s="'])[\w.-]+:([^\s/:@]+)@(?!sha\d)[\w.-]+:\d{2,5}(?!\w)/dg,
    holds: isPassword,
  },
  { kind: 'path', sign: 'hooks.', pattern: /hooks\.slack\.com\/services\/([\w/]+)/dg, holds: isPassword },
  {
    kind: 'bearer',
    sign: 'earer',
    pattern: /\b[Bb]earer\s+([\w.~+/=-]{8,})/dg,
    holds: (value) => /[\d_]|-\w+-/.test(value) || isNoWord(value),
  },
  // The short flags of curl, MySQL and the like, in a shell line.
  {
    kind: 'password',
    sign: ' -',
    pattern: /\s(?:-[uU] ?|--(?:proxy-)?user[ =])["']?[\w.@+-]+:([^\s"']+)/dg,
    holds: (value) => isUsersPassword(value),
  },
  {
    kind: 'password',
    sign: ' -',
    pattern:
      /(?:\b(?:mysql\w{0,8}|mariadb|mongosh|sshpass|sqlcmd)|\s-[uU] ?\w{1,64})(?: [^\s;|&]{1,64}){0,6}? -[pP] ?["']?([^\s"']+)/dg,
    holds: (value) => isFlagsPassword(value),
  },
  {
    kind: 'password',
    sign: 'redis-cli',
    pattern: /redis-cli(?: \S{1,64}){0,6}? -a ["']?([^\s"']+)/dg,
    holds: isPassword,
  },
];

/** After `-u user:`. Docker has a group there. */
export function isUsersPassword(value: string): boolean {
  return (
    !/^(?:\d{1,5}|root|node|nobody|nogroup|users|staff|app|www-data)$/.test(value) &&
    judge('password', value) !== undefined
  );
}

/** After `-p`, which is as often a port, a package or a path. */
export function isFlagsPassword(value: string): boolean {
  if (/^\d{1,5}$|^[\d\0]+[.:][\d.:\0]+(?:\/\w+)?$|^-|^@[\w-]+\/|@(?:latest|\d+\.)/.test(value)) return false;
  return judge('password', value) !== undefined;
}

/** Every such place, whatever stands in it. */
export function placesIn(text: string): (Range & Place)[] {
  return PLACES.filter(({ sign }) => text.includes(sign)).flatMap((place) =>
    Array.from(text.matchAll(place.pattern), ({ indices }) => {
      const [start = 0, end = 0] = indices?.[1] ?? [];
      return { ...place, start, end };
    }),
  );
}

export function placeSpans(text: string): Span[] {
  return placesIn(text)
    .filter(({ holds, start, end }) => holds(text.slice(start, end)))
    .map(({ kind, start, end }) => ({ kind, start, end, certainty: 'likely' }));
}
