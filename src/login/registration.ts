// Which client a login is made as.
import type { FetchLike } from '@modelcontextprotocol/client';
import { OUR_INFO } from '../connection/client.js';
import { supplyToken } from '../connection/failures.js';
import type { HostedLaunch } from '../connection/launch.js';
import type { OAuthSettings } from '../model/definition.js';
import { authorityUnreachable, loginFailed, useRegisteredClient } from './failures.js';
import { fetchFailure } from './fetch.js';
import { isHttpsUrl, RegistrationRejectedError, registerClient } from './sdk.js';
import type { Authority, Credentials } from './seal.js';

interface Wanted {
  authority: Authority;
  redirectUrl: string;
  scope?: string;
}

export function allowsRefresh({ metadata }: Authority): boolean {
  return metadata?.grant_types_supported?.includes('refresh_token') ?? true;
}

/** Registers anew for each login: a client that the server has forgotten would strand the browser on an error page. */
export async function clientFor(
  launch: HostedLaunch,
  { clientId, clientSecret }: OAuthSettings,
  { authority, redirectUrl, scope }: Wanted,
  fetchFn: FetchLike,
): Promise<Credentials['client']> {
  const { url, metadata } = authority;
  const isUnusableDocument = isHttpsUrl(clientId) && !clientSecret && !metadata?.client_id_metadata_document_supported;
  if (clientId && !(isUnusableDocument && metadata?.registration_endpoint)) {
    return { client_id: clientId, client_secret: clientSecret };
  }
  if (metadata && !metadata.registration_endpoint) {
    throw loginFailed(launch, 'it takes only clients that were registered beforehand.', useRegisteredClient(launch));
  }
  const clientMetadata = {
    client_name: OUR_INFO.name,
    software_version: OUR_INFO.version,
    application_type: 'native',
    redirect_uris: [redirectUrl],
    response_types: ['code'],
    grant_types: ['authorization_code', ...(allowsRefresh(authority) ? ['refresh_token'] : [])],
    token_endpoint_auth_method: methodFor(metadata?.token_endpoint_auth_methods_supported),
  };
  const { client_id, client_secret, token_endpoint_auth_method } = await registerClient(url, {
    metadata,
    clientMetadata,
    scope,
    fetchFn,
  }).catch((error) => {
    throw fetchFailure(error) ?? explain(launch, authority, error);
  });
  return { client_id, client_secret, token_endpoint_auth_method } as Credentials['client'];
}

function methodFor(supported: readonly string[] = ['none']): string | undefined {
  return ['none', 'client_secret_basic', 'client_secret_post'].find((method) => supported.includes(method));
}

function explain(launch: HostedLaunch, { metadata }: Authority, error: unknown): Error {
  const { status = 200, body = '' } = error instanceof RegistrationRejectedError ? error : {};
  if (status >= 500 || status === 429) return authorityUnreachable(launch, `it answered with HTTP ${status}`);
  if (!metadata) {
    return loginFailed(launch, 'it offers no OAuth login.', `If it takes a token: ${supplyToken(launch)}`);
  }
  const said = /"error_description"\s*:\s*"([^"]*)/.exec(body)?.[1] ?? `HTTP ${status}`;
  return loginFailed(launch, `it did not register agents-pack as a client (${said}).`, useRegisteredClient(launch));
}
