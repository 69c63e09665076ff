// The authorization code flow, with a person at a browser.
import type { FetchLike } from '@modelcontextprotocol/client';
import { cancelled } from '../connection/failures.js';
import type { HostedLaunch } from '../connection/launch.js';
import { addCredentials } from '../connection/scrub.js';
import { unlessAborted } from '../connection/waiting.js';
import type { OAuthSettings } from '../model/definition.js';
import { type Failure, messageOf } from '../model/errors.js';
import { scopesIn } from '../model/login.js';
import { commandFor } from '../model/steps.js';
import { addressOf } from '../state/login.js';
import { Callback } from './callback.js';
import type { Discovered } from './discovery.js';
import { leaveToAgents, loginFailed } from './failures.js';
import { checkAddress } from './fetch.js';
import { allowsRefresh, clientFor } from './registration.js';
import { exchangeAuthorization, startAuthorization, validateAuthorizationResponseIssuer } from './sdk.js';
import type { Authority, Credentials } from './seal.js';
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

export interface BrowserLogin {
  settings: OAuthSettings;
  fetchFn: FetchLike;
  signal: AbortSignal;
  invite(invitation: Invitation): void;
}

export async function logInByBrowser(
  launch: HostedLaunch,
  { authority, scopes: wanted }: Discovered,
  { settings, fetchFn, signal, invite }: BrowserLogin,
): Promise<{ credentials: Credentials; scopes: string[] }> {
  const { metadata, resource } = authority;
  // Alone, it would take the place of the server's default scopes.
  const staysIn =
    wanted.length > 0 && allowsRefresh(authority) && metadata?.scopes_supported?.includes('offline_access');
  const scopes = scopesIn(wanted, staysIn ? 'offline_access' : undefined);
  const scope = scopes.join(' ') || undefined;
  const callback = new Callback();
  const over = new AbortController();
  try {
    checkAddress(launch, metadata?.authorization_endpoint ?? authority.url);
    await callback.listen(settings.callbackPort);
    const { state, url: redirectUrl } = callback;
    const client = await clientFor(launch, settings, { authority, redirectUrl, scope }, fetchFn);
    const start = { metadata, resource, clientInformation: client, redirectUrl, scope, state };
    const { authorizationUrl, codeVerifier } = await startAuthorization(authority.url, start).catch((error) => {
      throw loginFailed(launch, messageOf(error), leaveToAgents(launch));
    });

    invite({ url: authorizationUrl.href, scopes, paste: (address) => callback.take(address), over: over.signal });
    const query = await unlessAborted(signal, callback.answer, () => cancelled(launch));
    over.abort();
    const grant = { ...codeIn(launch, authority, query), codeVerifier, redirectUri: redirectUrl };
    addCredentials(launch, [grant.authorizationCode, codeVerifier, client.client_secret]);
    const { scope: granted, ...tokens } = await requestTokens(launch, { authority, client }, fetchFn, (options) =>
      exchangeAuthorization(authority.url, { ...options, ...grant }),
    ).catch((error) => {
      throw error instanceof Denied ? denied(launch, settings, error) : error;
    });
    return {
      credentials: { address: addressOf(launch.url), authority, client, tokens },
      scopes: scopesIn(granted ?? scopes),
    };
  } finally {
    over.abort();
    callback.close();
  }
}

function codeIn(
  launch: HostedLaunch,
  { metadata }: Authority,
  query: URLSearchParams,
): { authorizationCode: string; iss?: string } {
  const iss = query.get('iss') ?? undefined;
  const issParameterSupported = metadata?.authorization_response_iss_parameter_supported === true;
  try {
    validateAuthorizationResponseIssuer({ iss, expectedIssuer: metadata?.issuer, issParameterSupported });
  } catch {
    throw loginFailed(launch, 'the answer does not come from its authorization server.');
  }
  const authorizationCode = query.get('code');
  if (authorizationCode) return { authorizationCode, iss };
  const reason = [query.get('error'), query.get('error_description')].filter(Boolean).join(': ');
  throw loginFailed(launch, `it was refused (${reason}).`);
}

function denied(launch: HostedLaunch, { clientId }: OAuthSettings, error: Denied): Failure {
  const withSecret = [
    '--client-id',
    clientId ?? '',
    '--client-secret',
    '${input:client-secret}',
    '--secret',
    'client-secret',
  ];
  const hint =
    clientId && error.isAboutClient
      ? `If the client has a secret, give it: ${commandFor('update', launch, ...withSecret)}`
      : undefined;
  return loginFailed(launch, `its authorization server gave no token (${error.message}).`, hint);
}
