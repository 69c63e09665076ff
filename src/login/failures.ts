// What a person or an agent is told about a login.
import { quote } from '../connection/failures.js';
import type { HostedLaunch } from '../connection/launch.js';
import { Failure } from '../model/errors.js';
import { logInStep } from '../model/login.js';
import { commandFor, type Subject } from '../model/steps.js';

/** What a server says when it turns a request away. */
export interface Challenge {
  scopes: string[];
  isForScopes?: boolean;
  metadataUrl?: string;
}

/** A person must log in. `login` is the id of the login that was refused, if there was one. */
export class LoginRequired extends Failure {
  constructor(
    subject: Subject,
    message: string,
    readonly challenge: Challenge = { scopes: [] },
    readonly login?: string,
    hint = askForLogin(subject),
  ) {
    super('AUTH_REQUIRED', message, hint, { next: [logInStep(subject)] });
  }
}

export function loginEnded(subject: Subject, login: string | undefined, cause: string): LoginRequired {
  return new LoginRequired(subject, `The login to ${subject.name} has ended: ${cause}.`, undefined, login);
}

export function askForLogin(subject: Subject): string {
  return `A person must log in, once for all agents: ${commandFor('login', subject)}`;
}

export function tellOwners(subject: Subject): string {
  return `Tell those who run the server.\n${leaveToAgents(subject)}`;
}

export function checkClient(subject: Subject): string {
  return `Check its client, and the secret and scopes that go with it: ${commandFor('get', subject)}`;
}

export function clientRefused(launch: HostedLaunch, reason: string): LoginRequired {
  const message = `The authorization server of ${launch.name} refused its client: ${quote(launch, reason)}`;
  return new LoginRequired(launch, message, undefined, undefined, checkClient(launch));
}

export function leaveToAgents(subject: Subject): string {
  return `Or let each agent log in by itself: ${commandFor('update', subject, '--direct')}`;
}

export function useRegisteredClient(subject: Subject): string {
  const update = commandFor('update', subject, '--client-id', 'ID', '--callback-port', 'PORT');
  return `Register a client with its vendor, for http://localhost:PORT/callback, and name it: ${update}\n${leaveToAgents(subject)}`;
}

/** `cause` may quote an authorization server. */
export function loginFailed(
  launch: HostedLaunch,
  cause: string,
  hint = `Try again: ${commandFor('login', launch)}\n${leaveToAgents(launch)}`,
): Failure {
  return new Failure('LOGIN_FAILED', `Cannot log in to ${launch.name}: ${quote(launch, cause)}`, hint);
}

export function authorityUnreachable(launch: HostedLaunch, cause: string, hint?: string): Failure {
  return new Failure(
    'UNREACHABLE',
    `Cannot reach ${launch.name}: its authorization server is unreachable (${quote(launch, cause).replace(/\.$/, '')}).`,
    hint ?? 'Try again in a while. A login that you have is kept.',
  );
}

export function noKeyring(subject: Subject, { code, message }: Failure, wayOut = leaveToAgents(subject)): Failure {
  return new Failure(
    code,
    `The login to ${subject.name} needs the OS keyring. ${message}`,
    `Unlock it, or start one, such as gnome-keyring on Linux.\n${wayOut}`,
  );
}
