// Reads a server's 401 or 403.

import { badStatus, tokenInstead } from '../connection/failures.js';
import type { Refusal } from '../connection/launch.js';
import { namesSecret } from '../model/credentials/names.js';
import { Failure } from '../model/errors.js';
import { scopesIn } from '../model/login.js';
import { commandFor } from '../model/steps.js';
import { askForLogin, type Challenge, checkClient, LoginRequired, loginEnded } from './failures.js';
import { extractWWWAuthenticateParams } from './sdk.js';
import type { LoginContext } from './source.js';

export function challengeIn({ challenge = '' }: Refusal): Challenge {
  // The SDK reads only a header that begins with the Bearer scheme.
  const bearer = /(?:^|,\s*)(Bearer\s.*)/i.exec(challenge)?.[1] ?? '';
  const { scope, error, resourceMetadataUrl } = extractWWWAuthenticateParams({
    headers: { get: () => bearer },
  } as never);
  return {
    scopes: scopesIn(scope),
    isForScopes: error === 'insufficient_scope',
    metadataUrl: resourceMetadataUrl?.href,
  };
}

export function explainRefusal({ launch, settings }: LoginContext, refusal: Refusal): Failure {
  const { status, token } = refusal;
  const { name } = launch;
  const challenge = challengeIn(refusal);
  if (!token) {
    // Without a sign of OAuth, a 403 or a refused key is not a request for a login.
    const isUnlikely = status === 403 || Object.keys(launch.headers).some(namesSecret);
    if (isUnlikely && !challenge.metadataUrl && !challenge.isForScopes) return badStatus(launch, status);
    const hints = [askForLogin(launch), ...(challenge.metadataUrl ? [] : [tokenInstead(launch)])];
    return new LoginRequired(
      launch,
      `${name} asks for a login (HTTP ${status}).`,
      challenge,
      undefined,
      hints.join('\n'),
    );
  }
  if (challenge.isForScopes) {
    const scopes = challenge.scopes.join(' ');
    const message = `${name} needs a login with wider scopes for this${scopes && ` (${scopes.slice(0, 300)})`}.`;
    const widen = commandFor(
      'update',
      launch,
      '--oauth-scopes',
      scopesIn(settings.scopes, scopes).join(' ') || 'SCOPES',
    );
    const hint = settings.clientCredentials ? `A person can have its client ask for them: ${widen}` : undefined;
    return new LoginRequired(launch, message, challenge, token.login, hint);
  }
  if (status === 401 && settings.clientCredentials) {
    const message = `${name} does not accept the token that its client credentials got.`;
    return new LoginRequired(launch, message, challenge, undefined, checkClient(launch));
  }
  if (status === 401) return loginEnded(launch, token.login, 'the server no longer accepts its token');
  return new Failure(
    'AUTH_REQUIRED',
    `${name} does not allow this to whoever is logged in (HTTP 403).`,
    `A person can ask for access, or log in as someone else: ${commandFor('login', launch)}`,
  );
}
