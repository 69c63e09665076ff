// Reads `name=value`, `"name": "value"`, `Name: value` and `--name value`, in text that need not be well formed.
import { schemeLength } from './judgement.js';
import type { Range } from './span.js';

export interface Link {
  /** A `tag` is a colon with no space or quote, as in an image's tag, a volume or a scope. */
  form: 'equals' | 'member' | 'colon' | 'tag' | 'flag';
  end: number;
}

export interface Value extends Range {
  /** Whether quotes or a word such as `Bearer` show that this is data, and no sentence. */
  marked: boolean;
}

const LINK = /(\\{0,7}["'])?(?:( {0,8}=(?!=)>?)|:(?!\/\/))/y;
const QUOTE = /\\{0,7}["']/y;
const NEXT_IN_LIST = /\\{0,7}["'], ?(?=\\{0,7}["'])/y;
const SPACES = /[ \t]*/y;

export function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}

/** What joins the word at `start` to a value. Undefined when it is no name. */
export function linkAfter(text: string, { start, end }: Range): Link | undefined {
  LINK.lastIndex = end;
  const [link, quote, equals] = LINK.exec(text) ?? [];
  const after = end + (link?.length ?? 0);
  // A reference's default, and the text of an XML element.
  if (text[start - 1] === '{' && text.startsWith(':-', end)) return { form: 'member', end: end + 2 };
  if (
    text[start - 1] === '<' &&
    text[end] === '>' &&
    text[start] !== '/' &&
    text.slice(end, end + 256).includes('</')
  ) {
    return { form: 'member', end: end + 1 };
  }
  // `A= b` gives A nothing, unlike `A = b`.
  if (equals === '=') return { form: 'equals', end: after };
  const next = after + matchAt(SPACES, text, after).length;
  if (equals) return { form: 'equals', end: next };
  if (quote) return { form: 'member', end: next };
  if (link) return { form: next > after ? 'colon' : 'tag', end: next };
  if (!text.startsWith('--', start)) return undefined;
  const value = next + matchAt(NEXT_IN_LIST, text, end).length;
  return value > end && !/^\\*["']?-/.test(text.slice(value, value + 9)) ? { form: 'flag', end: value } : undefined;
}

/** Undefined when a list or an object follows, whose parts are read in their turn. */
export function valueAfter(text: string, name: Range, { form, end: at }: Link): Value | undefined {
  const quote = matchAt(QUOTE, text, at);
  if (!quote && form !== 'equals' && /^[[{]/.test(text.charAt(at))) return undefined;
  const from = at + quote.length;
  const start = from + schemeLength(text.slice(from, from + 32));
  const closing = quote ? closingQuote(text, quote, start) : -1;
  const end = closing >= 0 ? closing : start + matchAt(extentOf(text, name, form), text, start).length;
  return { start, end: text[end - 1] === '\\' && end > start ? end - 1 : end, marked: start > at };
}

/** Skips the quotes of a text that is nested deeper, which have more backslashes. */
function closingQuote(text: string, quote: string, from: number): number {
  let at = text.indexOf(quote, from);
  while (at > from && text[at - 1] === '\\') at = text.indexOf(quote, at + 1);
  return at;
}

const EXTENTS = {
  cookies: /[^"'\r\n]*/y,
  query: /[^\s&#"']*/y,
  // A connection string's value may hold spaces, or anything in braces.
  connection: /\{[^{}]*\}|[^;"\r\n]{1,128}(?=;)|[^\s;"]*/y,
  // A whole argument's value runs to its end, unless more pairs follow.
  argument: /(?![^\s;&]*[;&](?:$|[\w ]{1,32}=))\S*$|[^\s&;"']*/y,
  member: /[^\s,}\]"'<]*/y,
  word: /[^\s&;"']*/y,
};

function extentOf(text: string, { start, end }: Range, form: Link['form']): RegExp {
  const before = text
    .slice(Math.max(0, start - 2), start)
    .trimEnd()
    .at(-1);
  if (form === 'flag') return EXTENTS.word;
  if (form === 'member') return EXTENTS.member;
  if (form !== 'equals') {
    if (/cookie$/i.test(text.slice(start, end))) return EXTENTS.cookies;
    return before === ',' || before === '{' ? EXTENTS.member : EXTENTS.word;
  }
  if (start === 0) return EXTENTS.argument;
  if (before === '?' || before === '&') return EXTENTS.query;
  return before === ';' ? EXTENTS.connection : EXTENTS.word;
}
