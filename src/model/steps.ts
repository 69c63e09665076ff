import type { Scope } from './definition.js';
import type { Step } from './results.js';
import { shellLine } from './text.js';

/** One server, as commands name it. */
export interface Subject {
  name: string;
  scope: Scope;
}

export function argvFor(verb: string, { name, scope }: Subject, ...rest: string[]): string[] {
  return ['agents-pack', 'mcp', ...verb.split(' '), name, ...rest, ...(scope === 'user' ? [] : ['--scope', scope])];
}

/** A command of ours about one server, ready to paste. */
export function commandFor(verb: string, subject: Subject, ...rest: string[]): string {
  return shellLine(argvFor(verb, subject, ...rest));
}

export function step(argv: string[], why: string, needsPerson: boolean): Step {
  return { argv, why, needsPerson };
}
