// Reads a text once, word by word, and opens what is packed in it: pairs, URLs, percent-encoding and base64.
import { fromBase64, fromPercent } from './encodings.js';
import { isPath } from './harmless.js';
import { isLogin, isStrong, judge } from './judgement.js';
import { isQuietRole, isSecretRole, type Role, roleOf } from './names.js';
import { type Link, linkAfter, matchAt, type Value, valueAfter } from './pairs.js';
import { placeSpans } from './places.js';
import { isRandom, isSomewhatRandom } from './randomness.js';
import { BLANK } from './references.js';
import { isPublicShape, tokenSpans } from './shapes.js';
import { moved, type Range, type Span } from './span.js';
import { readUrl } from './urls.js';

/** Each level reads a character a fixed number of times, so this bound keeps the whole search linear. */
const DEEPEST = 5;

const WORD = /[^\s"'`=:;,&?#|<>(){}[\]*!$]+/g;
/** The name of a resource at AWS, whose `secret:` is followed by no secret. */
const ARN = /[\w:/.-]*/y;
const QUERY_VALUE = /[^\s&#]{0,65}/y;
const TAG = /[\w+-]{0,128}/y;
const PADDING = /={1,2}(?![^\s"'&;,#\\)}\]]|["'][\w$])/y;

export interface Setting {
  /** The name that the whole text stands under, and its role. */
  key: string;
  role: Role;
  depth: number;
}

/** What the words before a word say about it. */
interface Lead {
  role: Role;
  key?: string;
}

/** `text` has its references blanked. The spans may overlap. */
export function scan(text: string, setting: Setting): Span[] {
  const spans = placeSpans(text);
  const outer: Lead = { role: isQuietRole(setting.role) ? setting.role : 'neutral' };
  const deeper = (range: Range, lead: Lead): void => {
    if (setting.depth >= DEEPEST) return;
    const inner = { ...setting, key: lead.key ?? '', role: lead.role, depth: setting.depth + 1 };
    for (const span of scan(text.slice(range.start, range.end), inner)) spans.push(moved(span, range.start));
  };
  let lead = outer;
  let previous = '';
  for (let at = 0, word = nextWord(text, at); word; word = nextWord(text, at)) {
    const source = text.slice(word.start, word.end);
    const gap = text.slice(at, word.start);
    // A name reaches over a list, but not into the next word of a sentence or the next pair.
    if (/^\s+$|[&;]/.test(gap)) lead = outer;
    at = word.end;
    if (text.startsWith('://', at)) {
      const url = readUrl(text, word, lead.key ?? setting.key);
      for (const segment of url.segments) for (const span of segmentSpans(text, segment, setting)) spans.push(span);
      [at, lead, previous] = [url.end, { role: 'neutral' }, ''];
      continue;
    }
    if (source === 'arn' && text.startsWith(':aws', at)) {
      at += matchAt(ARN, text, at).length;
      continue;
    }
    const padded = { start: word.start, end: at + matchAt(PADDING, text, at).length };
    const found =
      source.length < 8 ? [] : wordSpans(text, padded, gap === ' ' ? leadOf(previous, lead) : lead, setting);
    for (const span of found) spans.push(span);
    previous = source;
    const link = linkAfter(text, word);
    if (!link) continue;
    const key = keyOf(source);
    const role = link.form === 'tag' ? roleBeforeColon(source, text, link.end) : roleInside(source, setting);
    if (link.form !== 'tag' || role !== 'neutral' || lead.role === 'thing') lead = { role, key };
    at = link.end;
    const inQuery = role === 'neutral' && /[?&]$/.test(gap) ? matchAt(QUERY_VALUE, text, at) : '';
    if (inQuery && isStrong(inQuery)) {
      spans.push({ start: at, end: at + inQuery.length, certainty: 'unsure', kind: 'password', key });
    }
    const value = !isQuietRole(role) && valueAfter(text, word, link);
    if (!value) continue;
    const weighed = inSentence(text, word, link, value, role) ? 'key' : role;
    const certainty = judge(weighed, text.slice(value.start, value.end));
    const { start, end } = value;
    if (certainty) spans.push({ start, end, certainty, kind: 'token', key, named: isSecretRole(role) });
    else deeper(value, lead);
    [at, lead] = [Math.max(at, end), outer];
  }
  return spans;
}

function nextWord(text: string, from: number): Range | undefined {
  WORD.lastIndex = from;
  const match = WORD.exec(text);
  if (!match) return undefined;
  // Backslashes at the end escape a quote, and full stops end a sentence.
  let end = WORD.lastIndex;
  while (end > match.index + 1 && (text[end - 1] === '\\' || text[end - 1] === '.')) end--;
  const isOnlyPunctuation = end === match.index + 1 && /[\\.]/.test(text.charAt(match.index));
  return { start: match.index, end: isOnlyPunctuation ? WORD.lastIndex : end };
}

/** `acme/image:TAG` names a version, while `ACCOUNT/ID:SECRET` is a login. `at` is just after the colon. */
function roleBeforeColon(word: string, text: string, at: number): Role {
  const role = word.includes('/', 1) ? 'public' : roleOf(word);
  if (role !== 'public' && role !== 'thing') return role;
  // An id, or a reference in its place, says nothing about what follows.
  if (word.endsWith(BLANK) || isRandom(word)) return 'neutral';
  const tag = word.includes('/') ? matchAt(TAG, text, at) : '';
  return /[a-z][A-Z]/.test(tag) && isRandom(tag) ? 'neutral' : role;
}

function roleInside(word: string, { key }: Setting): Role {
  const role = roleOf(word.slice(word.lastIndexOf('/') + 1));
  // A list of headers is mostly there to log in, and some services name the key after the account that it opens.
  return role === 'thing' && /headers$/i.test(key) ? 'neutral' : role;
}

/** The `password` of `--db.password`, and the `TOKEN` of `-eTOKEN`. */
function keyOf(word: string): string {
  let start = word.length;
  while (start > 0 && /[\w-]/.test(word.charAt(start - 1))) start--;
  return word.slice(start).replace(/^-e(?=[A-Z]{2})|^-+/, '');
}

/** A sentence names its values too: "commit 1a2b…", "the token 1a2b…". */
function leadOf(previous: string, lead: Lead): Lead {
  const role = /^[A-Za-z-]{2,24}$/.test(previous) ? roleOf(previous) : 'neutral';
  if (role === 'neutral') return lead;
  // "Run" is more often a verb than a thing with an id.
  return { role: /^run$/i.test(previous) ? 'neutral' : role };
}

/** After "Invalid token:" and in `secret-scanner:latest`, a readable word is no credential. */
function inSentence(text: string, name: Range, { form }: Link, value: Value, role: Role): boolean {
  if (value.marked || role === 'hint' || role === 'key') return false;
  const word = text.slice(name.start, name.end);
  if (form === 'tag') return !/^[A-Z]|^x-|(?:authorization|api-?key|password)$/.test(word);
  if (form !== 'colon' || /cookie$/i.test(word)) return false;
  const goesOn = /^ [A-Za-z]/.test(text.slice(value.end, value.end + 2));
  return goesOn || (role !== 'password' && text[name.start - 1] === ' ' && !/[_-]/.test(word));
}

function segmentSpans(text: string, segment: Range & Lead, setting: Setting): Span[] {
  const source = text.slice(segment.start, segment.end);
  if (source.length < 8) return [];
  const packed = /[=:][^=]/.test(source) && setting.depth < DEEPEST;
  const spans = packed
    ? scan(source, { ...setting, role: segment.role, depth: setting.depth + 1 }).map((span) =>
        moved(span, segment.start),
      )
    : wordSpans(text, segment, segment, setting);
  return spans.map((span) => ({ ...span, kind: 'path' }));
}

/** Judges a word that no name marks as a credential. */
function wordSpans(text: string, { start, end }: Range, { role, key }: Lead, setting: Setting): Span[] {
  const word = text.slice(start, end);
  const whole = (certainty: Span['certainty']): Span[] => [{ start, end, certainty, kind: 'token', key }];
  const inner = { ...setting, role, depth: setting.depth + 1 };
  const canOpen = setting.depth < DEEPEST;
  const percent = canOpen ? fromPercent(word) : undefined;
  if (percent) {
    return search(percent.text, inner).map((span) => ({
      ...span,
      key: span.key ?? key,
      start: start + (percent.positions[span.start] ?? 0),
      end: start + (percent.positions[span.end] ?? word.length),
    }));
  }
  const decoded = canOpen ? fromBase64(word) : undefined;
  if (decoded !== undefined) {
    // No part of base64 can be swapped for a reference, so the whole of it is the credential.
    if (search(decoded, inner).length > 0) return whole('likely');
    if (role !== 'public' && isLogin(decoded)) return whole('unsure');
    if (/^[[{]|\w[ =]\w|:\/\//.test(decoded)) return [];
  }
  if (role === 'public' || (role === 'thing' && mayBeId(word))) return [];
  const isNoisy = isQuietRole(role) ? isRandom : isSomewhatRandom;
  return isNoisy(word) && !isLocator(word, text.charAt(start - 1), isNoisy) ? whole('unsure') : [];
}

function mayBeId(word: string): boolean {
  return (
    (word.length <= 44 && !word.includes('@')) || /^(?:[\w-]{0,32}[_-])?(?:[\da-f]{32,64}|[\da-f-]{36})$/.test(word)
  );
}

function search(decoded: string, setting: Setting): Span[] {
  return [...scan(decoded, setting), ...tokenSpans(decoded)];
}

/** Paths, hosts, ids and pinned versions have random parts too. */
function isLocator(word: string, before: string, isNoisy: (text: string) => boolean): boolean {
  if (isPath(word) || isPublicShape(word) || /\.[a-z]{2,8}$|\\[\w .-]+\\|\w\\[^nrt\\]|\0[\\/]/.test(word)) return true;
  if (/^[\w.@-]{0,40}[.@][a-z]{2,40}\/|^(?:[a-z][a-z_-]{2,40}|[A-Z][a-z]{3,20})\//.test(word)) return true;
  // A commit, after `#` or as a tag; or anything after a package's `@`.
  if ((before === '#' || before === ':') && /^(?:[a-z]{1,8}-)?[\da-f]{40}$/.test(word)) return true;
  return word.includes('@') && !isNoisy(word.slice(0, word.lastIndexOf('@')));
}
