// Puts all the signs together for one text, and gives each credential the name that `--plain` takes.
import type { Position } from './arguments.js';
import { exemptRanges, type IsExempt } from './exemptions.js';
import { isStrong, judge, schemeLength } from './judgement.js';
import { isQuietRole, isSecretRole, mentionsSecret, type Role, roleOf } from './names.js';
import { obviousIn } from './obvious.js';
import { isRandom } from './randomness.js';
import { blankReferences } from './references.js';
import { scan } from './scan.js';
import { blankPublicBlocks, tokenSpans } from './shapes.js';
import type { Certainty, Range, Span } from './span.js';

export interface Finding extends Range {
  name: string;
  certainty: Certainty;
}

/** A text without any of these is a few readable words, which only their name can make a credential. */
const WORTH_READING =
  /[^\w./@ :-]|:(?!\/\/|\d{1,5}(?:\/|$))|[A-Za-z\d]{16}|[a-z\d][A-Z]|\d[a-z@]|\d{6}|[A-Z]\d+[A-Z]|(?:^| )-(?:[pPuUa]|-[\w.-]{1,64} )|earer |xox|glpat|hooks|-----/;
/** Fields and flags that nearly every server has. */
const USUAL_KEYS = ['', 'url', 'command', 'transport', 'type', '-y', '--scope'];
const LONE_REFERENCE = /^(?:Bearer )?\$\{(?!A[KS]IA)(?:[A-Z_]+|input:[a-z-]+)\}$/;

const RANKS: Record<Certainty, number> = { unsure: 0, likely: 1, obvious: 2 };

/** In order, and without overlaps. `plain` holds the exempt names, in lower case. */
export function findIn(text: string, position: Position, plain: ReadonlySet<string>): Finding[] {
  const { key = '', name = key, passwordAt } = position;
  // Every command comes through here as it starts, so ordinary texts compile as few patterns as can be.
  if (text.endsWith('}') && LONE_REFERENCE.test(text)) return [];
  const isWords = passwordAt === undefined && !WORTH_READING.test(text);
  if (isWords && (USUAL_KEYS.includes(name) || isQuietRole(roleOf(name)))) return [];

  const spans = spansIn(text, name, passwordAt);
  if (spans.length === 0) return [];
  const label = key.replace(/^-+/, '');
  const isExempt: IsExempt = (each) => each !== undefined && plain.has(each.toLowerCase());
  if (isExempt(label) && mentionsSecret(label)) return [];
  const kept = plain.size > 0 ? unexempted(text, spans, position, isExempt) : spans;
  const findings = merge(kept.map((span) => ({ ...span, name: nameOf(span, name) })));

  const obvious = obviousIn(text, label);
  if (!obvious || !isSafe(obvious.name)) return findings;
  if (isExempt(obvious.name)) return without(findings, [obvious]).filter(({ certainty }) => certainty !== 'unsure');
  return merge([{ ...obvious, certainty: 'obvious' }, ...findings]);
}

function unexempted(
  text: string,
  spans: readonly Span[],
  { key = '', name = key }: Position,
  isExempt: IsExempt,
): Span[] {
  const label = key.replace(/^-+/, '');
  const free = spans.filter(
    (span) => isExempt(nameOf(span, name)) || isExempt(span.key) || (!span.named && isExempt(label || span.kind)),
  );
  const kept = without(spans, [...free, ...exemptRanges(text, label, isExempt)]);
  // One answer settles all the doubts about a value.
  return free.length > 0 ? kept.filter(({ certainty }) => certainty !== 'unsure') : kept;
}

/** They may overlap. */
function spansIn(text: string, key: string, passwordAt: number | undefined): Span[] {
  const role = roleOf(key);
  const visible = blankPublicBlocks(blankReferences(text, key === '-c' || key === '-lc'));
  const start = schemeLength(visible);
  const tokens = tokenSpans(text);
  const isToken = isSecretRole(role) && isWhole(tokens, start, text);
  const certainty = isToken ? 'likely' : judge(role, visible.slice(start));
  const whole: Span[] = certainty ? [{ start, end: text.length, certainty, kind: 'token' }] : [];
  const at = passwordAt ?? (role === 'public' ? undefined : strongPasswordAt(visible, role));
  const password: Span[] =
    at === undefined ? [] : [{ start: at, end: text.length, certainty: 'unsure', kind: 'password' }];
  return [...whole, ...scan(visible, { key, role, depth: 0 }), ...tokens, ...password];
}

/** Alone, or after a user's name. A thing's own name may have such marks too. */
function strongPasswordAt(text: string, role: Role): number | undefined {
  const at = text.indexOf(':') + 1;
  return (at > 0 || role !== 'thing') && at < 64 && isStrong(text.slice(at)) ? at : undefined;
}

function isWhole([token]: readonly Span[], start: number, text: string): boolean {
  return token?.start === start && token.end === text.length;
}

/** A name comes from the text, where it may be anything, the credential included. */
function isSafe(name: string): boolean {
  return /^\w[\w.-]{0,63}$/.test(name) && !isRandom(name) && tokenSpans(name).length === 0;
}

/** A span with no telling name of its own takes that of the value. */
function nameOf({ key = '', named, kind }: Span, outer: string): string {
  const label = outer.replace(/^-+/, '');
  // In `-e NAME=value`, the flag says less than the name.
  const names = named || outer.startsWith('-') ? [key, label] : [label, key];
  return names.find((name) => name.length > 1 && isSafe(name)) ?? kind;
}

function byStart<R extends Range>(ranges: readonly R[]): R[] {
  return ranges.toSorted((a, b) => a.start - b.start);
}

/** Those that touch none of `holes`. */
function without<R extends Range>(ranges: readonly R[], holes: readonly Range[]): R[] {
  const sorted = byStart(holes);
  let next = 0;
  return byStart(ranges).filter(({ start, end }) => {
    while ((sorted[next]?.end ?? Infinity) <= start) next++;
    return start < end && end <= (sorted[next]?.start ?? Infinity);
  });
}

/** Findings that overlap become one. The first gives the name, since the name of a later one may be part of it. */
function merge(findings: readonly Finding[]): Finding[] {
  const merged: Finding[] = [];
  for (const { name, certainty, start, end } of byStart(findings)) {
    const last = merged.at(-1);
    if (!last || last.end <= start) {
      merged.push({ name, certainty, start, end });
      continue;
    }
    last.end = Math.max(last.end, end);
    if (RANKS[certainty] > RANKS[last.certainty]) last.certainty = certainty;
    if (certainty === 'obvious') last.name = name;
  }
  return merged;
}
