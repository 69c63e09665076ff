// Which servers can have a login of ours, and how a login stands.
import * as v from 'valibot';
import { namesSecret } from './credentials/names.js';
import type { Definition, RemoteDefinition } from './definition.js';
import { type Step, strings, text } from './result-parts.js';
import { argvFor, type Subject, step } from './steps.js';

export const loginInfo = v.object({
  /** `automatic` is a login with client credentials, which needs no person. */
  state: v.picklist(['logged-in', 'automatic', 'needed', 'ended', 'needs-scopes']),
  at: text,
  /** The origin of the authorization server. */
  issuer: text,
  scopes: v.optional(strings),
  /** The scopes that the server has asked for beyond those. */
  missingScopes: v.optional(strings),
});
export type LoginInfo = v.InferOutput<typeof loginInfo>;

/** Its name, as the definition spells it. */
export function authorizationHeader({ headers }: Pick<RemoteDefinition, 'headers'>): string | undefined {
  return Object.keys(headers).find((name) => name.toLowerCase() === 'authorization');
}

/** The protocol has OAuth for HTTP alone, and its token would take the place of this header. */
export function canLogIn(definition: Definition): definition is RemoteDefinition {
  if (definition.transport !== 'http' && definition.transport !== 'sse') return false;
  return !authorizationHeader(definition);
}

/** A server that is sent a credential seldom has a use for a login. */
export function mayAskForLogin(definition: Definition): boolean {
  return canLogIn(definition) && !Object.keys(definition.headers).some(namesSecret);
}

export function waitsForLogin(login: LoginInfo | undefined): boolean {
  return login !== undefined && login.state !== 'logged-in' && login.state !== 'automatic';
}

/** The words that follow the server's name. */
export function describeLogin({ state, missingScopes = [] }: LoginInfo): string {
  return {
    'logged-in': 'is logged in',
    automatic: 'logs in with its client credentials',
    needed: 'is not logged in',
    ended: 'is no longer logged in',
    'needs-scopes': `needs a login with wider scopes${missingScopes.length > 0 ? ` (${missingScopes.join(' ')})` : ''}`,
  }[state];
}

export function logInStep(subject: Subject, why = 'Log in, once for all agents'): Step {
  return step(argvFor('login', subject), why, true);
}

export function isLogInStep({ argv }: Step): boolean {
  return argv[2] === 'login';
}

const MOST_SCOPES = 200;

/** A server chooses these words, and they reach people and agents. So only what RFC 6749 allows is kept. */
export function scopesIn(...lists: (string | readonly string[] | undefined)[]): string[] {
  const words = lists.flatMap((list = []) => (typeof list === 'string' ? list.split(' ') : list));
  return [...new Set(words.filter((word) => /^[!#-[\]-~]{1,256}$/.test(word)))].slice(0, MOST_SCOPES);
}
