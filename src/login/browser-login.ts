// The authorization code flow, with a person at a browser.
import { cancelled } from '../connection/failures.js';
import type { HostedLaunch } from '../connection/launch.js';
import { addCredentials } from '../connection/scrub.js';
import { unlessAborted } from '../connection/waiting.js';
import { type Failure, messageOf } from '../model/errors.js';
import { scopesIn } from '../model/login.js';
import { commandFor } from '../model/steps.js';
import { addressOf } from '../state/login.js';
import { Callback } from './callback.js';
import { checkAddress } from './contact.js';
import type { Discovered } from './discovery.js';
import { checkClient, leaveToAgents, loginFailed } from './failures.js';
import { allowsRefresh, clientFor } from './registration.js';
import { startAuthorization, validateAuthorizationResponseIssuer } from './sdk.js';
import type { Credentials } from './seal.js';
import type { LoginContext } from './source.js';
import { Denied, requestTokens } from './token-requests.js';

/** What a person must do. */
export interface Invitation {
  url: string;
  scopes: string[];
  /** Takes an address that the person pastes. Returns false when it is not this login's redirect. */
  paste(address: string): boolean;
  /** Aborts when the wait is over, however it ends. */
  over: AbortSignal;
}

export interface Person {
  signal: AbortSignal;
  invite(invitation: Invitation): void;
}

export async function logInByBrowser(
  context: LoginContext,
  wanted: Discovered,
  { signal, invite }: Person,
): Promise<{ credentials: Credentials; scopes: string[] }> {
  const { launch, settings } = context;
  const found = withOfflineAccess(wanted);
  const { authority, metadata, scopes } = found;
  const callback = new Callback();
  const over = new AbortController();
  try {
    checkAddress(launch, metadata?.authorization_endpoint ?? authority.issuer);
    await callback.listen(settings.callbackPort);
    const { state, url: redirectUrl } = callback;
    const client = await clientFor(context, found, redirectUrl, signal);
    const { authorizationUrl, codeVerifier } = await startAuthorization(authority.issuer, {
      metadata,
      resource: authority.resource,
      clientInformation: { client_id: client.id },
      redirectUrl,
      scope: scopes.join(' '),
      state,
    }).catch((error) => {
      throw loginFailed(launch, messageOf(error), leaveToAgents(launch));
    });

    invite({ url: authorizationUrl.href, scopes, paste: (address) => callback.take(address), over: over.signal });
    const query = await unlessAborted(signal, callback.answer, () => cancelled(launch));
    over.abort();
    const code = codeIn(launch, found, query);
    addCredentials(launch, [code, codeVerifier, client.secret]);
    const form = { grant_type: 'authorization_code', code, code_verifier: codeVerifier, redirect_uri: redirectUrl };
    const granted = await requestTokens(launch, { authority, client }, form, { signal }).catch((error) => {
      throw error instanceof Denied ? denied(context, error) : error;
    });
    const credentials = {
      address: addressOf(launch.url),
      headers: launch.headers,
      authority,
      client,
      tokens: granted.tokens,
    };
    // GitHub and others put commas between them.
    const given = granted.scopes?.flatMap((each) => (scopes.includes(each) ? [each] : each.split(',')));
    return { credentials, scopes: scopesIn(given ?? scopes) };
  } finally {
    over.abort();
    callback.close();
  }
}

/** Some servers give a refresh token only for this scope. As the only one, it would displace their default scopes. */
function withOfflineAccess(found: Discovered): Discovered {
  const { metadata, scopes } = found;
  const isWanted =
    scopes.length > 0 && allowsRefresh(metadata) && metadata?.scopes_supported?.includes('offline_access');
  return isWanted ? { ...found, scopes: scopesIn(scopes, 'offline_access') } : found;
}

function codeIn(launch: HostedLaunch, { metadata }: Discovered, query: URLSearchParams): string {
  const iss = query.get('iss') ?? undefined;
  const issParameterSupported = metadata?.authorization_response_iss_parameter_supported === true;
  try {
    validateAuthorizationResponseIssuer({ iss, expectedIssuer: metadata?.issuer, issParameterSupported });
  } catch {
    throw loginFailed(launch, 'the answer does not come from its authorization server.');
  }
  const code = query.get('code');
  if (code) return code;
  const reason = [query.get('error'), query.get('error_description')].filter(Boolean).join(': ');
  const fewerScopes = [
    `To forget the scopes that calls have asked for, log out first: ${commandFor('logout', launch)}`,
    `Or choose them: ${commandFor('update', launch, '--oauth-scopes', 'SCOPES')}`,
  ];
  throw loginFailed(
    launch,
    `it was refused (${reason}).`,
    query.get('error') === 'invalid_scope' ? fewerScopes.join('\n') : undefined,
  );
}

function denied({ launch, settings: { clientId, clientSecret } }: LoginContext, error: Denied): Failure {
  const cause = `its authorization server gave no token (${error.message}).`;
  if (!clientId || !error.isAboutClient) return loginFailed(launch, cause);
  if (clientSecret) return loginFailed(launch, cause, checkClient(launch));
  const flags = ['--client-id', clientId, '--client-secret', '${input:client-secret}', '--secret', 'client-secret'];
  return loginFailed(launch, cause, `If the client has a secret, give it: ${commandFor('update', launch, ...flags)}`);
}
