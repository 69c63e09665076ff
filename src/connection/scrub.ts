import type { Json } from '../model/json.js';
import type { Launch } from './launch.js';

// A shorter value turns up in ordinary words, where hiding it would garble them and give it away.
const SHORTEST_SECRET = 4;

export type Scrub = (text: string) => string;

/** Hides each value, also when it is quoted in JSON or a URL, or printed line by line. */
function scrubberOf(secrets: readonly string[]): Scrub {
  const spellings = secrets
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(Buffer.from(secret).toString()),
      ...secret.split('\n').map((line) => line.trim()),
    ])
    .filter((spelling) => spelling.length >= SHORTEST_SECRET);
  if (spellings.length === 0) return (text) => text;
  // Longest first, since one secret may hold another.
  const choices = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(choices.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'), 'g');
  return (text) => text.replace(pattern, '[redacted]');
}

/** For catalogues and results. A password that is a plain word, such as `postgres`, is also part of tools' names. */
export function contentScrubber(launch: Launch): Scrub {
  return scrubberOf(launch.secrets.filter((secret) => !/^[a-z]{1,10}$/.test(secret)));
}

/** For errors and logs, which may quote the request: hides its query and headers as well. */
export function errorScrubber(launch: Launch): Scrub {
  if (launch.transport === 'stdio') return scrubberOf(launch.secrets);
  const query = /\?([^#]*)/.exec(launch.url)?.[1] ?? '';
  const headers = Object.values(launch.headers).flatMap((value) => [value, value.replace(/^\w+ /, '')]);
  return scrubberOf([...launch.secrets, query, ...new URLSearchParams(query).values(), ...headers]);
}

export function scrubJson<T extends Json>(value: T, scrub: Scrub): T {
  if (typeof value === 'string') return scrub(value) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => scrubJson(item, scrub)) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [scrub(key), scrubJson(item, scrub)])) as T;
}
