// A server may print a piece of a value: one line of a key, the path of a URL, the password of a connection string.
import { namesSecret } from '../model/credentials/names.js';

export interface ValuePart {
  text: string;
  /** Whether its place in the value marks it as a password or a key. */
  isCredential: boolean;
}

/** Looser than `URL`, which refuses a connection string with several hosts. */
const AFTER_SCHEME = /^(?:(?<userInfo>[^/?#]*)@)?[^/?#]*(?<rest>.*)$/s;
const PAIR = /(?<![\w.-])(?<key>[\w.-]+) ?= ?(?:"(?<double>[^"]*)"|'(?<single>[^']*)'|(?<bare>[^;&\n]*))/g;

const plain = (text: string): ValuePart => ({ text, isCredential: false });

export function linesOf(value: string): string[] {
  return value.split('\n').map((line) => line.trim());
}

export function partsOf(value: string): ValuePart[] {
  const urls = value.split(/[\s"']+/).filter((word) => word.includes('://'));
  if (/^[\w+]+:\/\//.test(value) && URL.canParse(value)) urls.push(value, new URL(value).href);
  return [...[...new Set(urls)].flatMap(urlParts), ...pairParts(value), ...jsonParts(value)];
}

/** The parts of what follows the host in a URL, or of any piece of that. */
export function pathParts(text: string): ValuePart[] {
  const [path = '', ...tails] = text.split(/[?#]/);
  const pairs = tails.flatMap((tail) => tail.split('&'));
  const values = pairs.map((pair) => {
    const equals = pair.indexOf('=');
    return { text: pair.slice(equals + 1), isCredential: equals > 0 && namesSecret(pair.slice(0, equals)) };
  });
  return [...[path, ...path.split('/'), ...tails].map(plain), ...values];
}

function urlParts(url: string): ValuePart[] {
  const { userInfo = '', rest = '' } = AFTER_SCHEME.exec(url.slice(url.indexOf('://') + 3))?.groups ?? {};
  const [user = '', ...password] = userInfo.split(':');
  return [plain(url), plain(user), { text: password.join(':'), isCredential: true }, ...pathParts(rest)];
}

/** As in `Server=db;Password=two words` and `host=db password=word`. */
function pairParts(value: string): ValuePart[] {
  return [value, value.replaceAll(' ', ';')].flatMap((text) =>
    [...text.matchAll(PAIR)]
      .filter(({ groups }) => namesSecret(groups?.key ?? ''))
      .map(({ groups }) => ({
        text: (groups?.double ?? groups?.single ?? groups?.bare ?? '').trim(),
        isCredential: true,
      })),
  );
}

/** As in a service account's key file, or a table of headers. */
function jsonParts(value: string): ValuePart[] {
  const parts: ValuePart[] = [];
  if (!value.trimStart().startsWith('{')) return parts;
  try {
    JSON.parse(value, (key, item: unknown) => {
      if (typeof item !== 'string') return;
      for (const text of [item, ...linesOf(item)]) parts.push({ text, isCredential: namesSecret(key) });
    });
  } catch {
    // It only began like JSON.
  }
  return parts;
}
