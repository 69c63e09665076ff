// References are never credentials, but a reference's default may be.
import { isSwitch } from './harmless.js';

const REFERENCE = /\$\{[^{}]*\}|\{(?:env|file):[^{}]*\}/g;

/** Stands for each character that is hidden from the search. No saved definition holds one. */
export const BLANK = '\0';

export function blank(text: string): string {
  return BLANK.repeat(text.length);
}

function defaultOf(reference: string): string {
  const at = reference.indexOf(':-');
  return at < 0 ? '' : reference.slice(at + 2, -1);
}

/** Keeps every position. A shell also expands `$NAME`. */
export function blankReferences(text: string, inShell: boolean): string {
  const blanked = text.includes('{') ? text.replace(REFERENCE, (each) => (defaultOf(each) ? each : blank(each))) : text;
  return inShell ? blanked.replace(/\$[A-Z_][A-Z\d_]*\b/g, blank) : blanked;
}

/** The value as it is when no variable is set. */
export function withDefaults(value: string): string {
  return value.includes('{') ? value.replace(REFERENCE, (each) => defaultOf(each) || BLANK) : value;
}

/** Whether a value says anything beyond its references and their punctuation. */
export function holdsLiteral(value: string): boolean {
  const literal = value.replace(REFERENCE, defaultOf);
  const rest = (literal === value ? literal : literal.replace(/^[\w-]+=|^[\s:;]+$/, '')).trim();
  return !isSwitch(rest) && !/^(?:~|\.{1,2})[\\/]/.test(rest);
}
