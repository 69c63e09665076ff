// Puts all the signs together for one text.
import type { Position } from './arguments.js';
import { exemptRanges, type IsExempt } from './exemptions.js';
import { isStrong, judge, schemeLength } from './judgement.js';
import { isQuietRole, isSecretRole, mentionsSecret, type Role, roleOf } from './names.js';
import { isSafe, type Names, namesOf } from './naming.js';
import { obviousIn } from './obvious.js';
import { blankReferences } from './references.js';
import { scan } from './scan.js';
import { blankPublicBlocks, tokenSpans } from './shapes.js';
import type { Certainty, Range, Span } from './span.js';

export interface Finding extends Range, Names {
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
  const named = (found: readonly Span[]): Finding[] =>
    merge(found).map((span) => ({ ...span, ...namesOf(span, text, position) }));

  const obvious = obviousIn(text, label);
  if (!obvious || !isSafe(obvious.name)) return named(kept);
  // The other rules know more of what it is, so they name it.
  const [same] = merge(spans).filter(({ start, end }) => start < obvious.end && obvious.start < end);
  const span: Span = { kind: 'token', ...same, start: obvious.start, end: obvious.end, certainty: 'obvious' };
  if (!isExempt(obvious.name) && !isExempt(namesOf(span, text, position).name)) return named([span, ...kept]);
  return named(without(merge(kept), [obvious]).filter(({ certainty }) => certainty !== 'unsure'));
}

function unexempted(text: string, spans: readonly Span[], position: Position, isExempt: IsExempt): Span[] {
  const label = (position.key ?? '').replace(/^-+/, '');
  const free = spans.filter((span) => {
    const { name } = namesOf(span, text, position);
    const byKind = !label || (!name && !position.isField);
    return (
      isExempt(name) || isExempt(span.key) || (!span.named && (isExempt(label) || (byKind && isExempt(span.kind))))
    );
  });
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
  // The flag in `-pPASSWORD` is no part of the credential, though the two make one word.
  const from = passwordAt && text.startsWith('-p') ? passwordAt : 0;
  const inside = scan(visible, { key, role, depth: 0 }).map((span) => ({ ...span, start: Math.max(span.start, from) }));
  return [...whole, ...password, ...inside.filter(({ start, end }) => start < end), ...tokens];
}

/** Alone, or after a user's name. A thing's own name may have such marks too. */
function strongPasswordAt(text: string, role: Role): number | undefined {
  const at = text.indexOf(':') + 1;
  return (at > 0 || role !== 'thing') && at < 64 && isStrong(text.slice(at)) ? at : undefined;
}

function isWhole([token]: readonly Span[], start: number, text: string): boolean {
  return token?.start === start && token.end === text.length;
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

/** Spans that overlap become one. The first gives the name, since the name of a later one may be part of it. */
function merge(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of byStart(spans)) {
    const last = merged.at(-1);
    if (!last || last.end <= span.start) {
      merged.push({ ...span });
      continue;
    }
    if (span.named && !last.named && span.start === last.start) Object.assign(last, { key: span.key, named: true });
    last.end = Math.max(last.end, span.end);
    if (RANKS[span.certainty] > RANKS[last.certainty]) last.certainty = span.certainty;
  }
  return merged;
}
