// What a server's log holds. It never holds a call's arguments or its result.
import * as v from 'valibot';
import { text } from './result-parts.js';

const happened = v.object({
  event: v.picklist(['start', 'stop', 'crash', 'consent', 'approval', 'login', 'refresh', 'logout', 'call']),
  /** The name that the agent gave for itself, or the command of ours that did this. */
  agent: text,
  tool: text,
  /** How long the start, the call or the run took. */
  ms: v.optional(v.number()),
  /** `error` is a tool's or a server's own answer, `refused` is ours, and `failed` is no answer at all. */
  outcome: v.picklist(['ok', 'error', 'refused', 'cancelled', 'failed']),
  /** One of our error codes. */
  code: text,
  /** Why it stopped or failed, in the first line, and then the end of its standard error. Its values are hidden. */
  detail: text,
});
/** One thing that happened to a server. */
export type ServerEvent = v.InferOutput<typeof happened>;

export const loggedEvent = v.object({ at: v.string(), ...happened.entries });
/** An event, with the time at which it ended. */
export type LoggedEvent = v.InferOutput<typeof loggedEvent>;

/** The `agent` of what one of our own commands did. */
export function ownAgent(verb: string): string {
  return `agents-pack ${verb}`;
}

/** A start that a person cancelled says nothing about the server. */
export function isFailure({ event, outcome }: ServerEvent): boolean {
  return event === 'crash' || (event === 'start' && outcome !== 'ok' && outcome !== 'cancelled');
}
