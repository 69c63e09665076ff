import type { Scope } from './definition.js';
import type { Step } from './result-parts.js';
import { shellLine } from './text.js';

/** One server, as commands name it. */
export interface Subject {
  name: string;
  scope: Scope;
  /** Another scope has the name too, so that even `user` must be spelt out. */
  ambiguous?: boolean;
}

export function argvFor(verb: string, { name, scope, ambiguous }: Subject, ...rest: string[]): string[] {
  return [
    'agents-pack',
    'mcp',
    ...verb.split(' '),
    name,
    ...rest,
    ...(scope === 'user' && !ambiguous ? [] : ['--scope', scope]),
  ];
}

/** A command of ours about one server, ready to paste. */
export function commandFor(verb: string, subject: Subject, ...rest: string[]): string {
  return shellLine(argvFor(verb, subject, ...rest));
}

export function step(argv: string[], why: string, needsPerson: boolean): Step {
  return { argv, why, needsPerson };
}
