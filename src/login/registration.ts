// Which client a login is made as.
import type { AuthorizationServerMetadata, OAuthClientInformationMixed } from '@modelcontextprotocol/client';
import { OUR_INFO } from '../connection/client.js';
import { supplyToken } from '../connection/failures.js';
import type { HostedLaunch } from '../connection/launch.js';
import type { Failure } from '../model/errors.js';
import type { Discovered } from './discovery.js';
import { authorityUnreachable, loginFailed, useRegisteredClient } from './failures.js';
import { isHttpsUrl, registerClient, selectClientAuthMethod } from './sdk.js';
import { faultyField, fetchFailure, SdkFetch } from './sdk-fetch.js';
import type { Client } from './seal.js';
import type { LoginContext } from './source.js';

const METHODS = ['none', 'client_secret_basic', 'client_secret_post'];

export function allowsRefresh(metadata: AuthorizationServerMetadata | undefined): boolean {
  return metadata?.grant_types_supported?.includes('refresh_token') ?? true;
}

/** The client that the settings name. */
export function namedClient({ settings }: LoginContext, { metadata }: Discovered): Client {
  const { clientId: client_id = '', clientSecret: client_secret } = settings;
  // Servers disagree about these characters in a header, and not about them in a form.
  const method =
    /[%+]/.test(client_secret ?? '') && metadata?.token_endpoint_auth_methods_supported
      ? 'client_secret_post'
      : undefined;
  return clientOf(
    { client_id, client_secret, token_endpoint_auth_method: method } as OAuthClientInformationMixed,
    metadata,
  );
}

/** Registers anew for each login: a client that the server has forgotten would strand the browser on an error page. */
export async function clientFor(
  context: LoginContext,
  found: Discovered,
  redirectUrl: string,
  signal: AbortSignal,
): Promise<Client> {
  const { launch, settings } = context;
  const { authority, metadata, scopes } = found;
  const isDocument = isHttpsUrl(settings.clientId) && !settings.clientSecret;
  const mustRegister =
    isDocument && !metadata?.client_id_metadata_document_supported && metadata?.registration_endpoint;
  if (settings.clientId && !mustRegister) return namedClient(context, found);
  if (metadata && !metadata.registration_endpoint) {
    throw loginFailed(launch, 'it takes only clients that were registered beforehand.', useRegisteredClient(launch));
  }
  const clientMetadata = {
    client_name: OUR_INFO.name,
    software_version: OUR_INFO.version,
    application_type: 'native',
    redirect_uris: [redirectUrl],
    response_types: ['code'],
    grant_types: ['authorization_code', ...(allowsRefresh(metadata) ? ['refresh_token'] : [])],
    token_endpoint_auth_method: METHODS.find(
      (method) => metadata?.token_endpoint_auth_methods_supported?.includes(method) ?? true,
    ),
  };
  const fetcher = new SdkFetch(launch, signal);
  const request = { metadata, clientMetadata, scope: scopes.join(' ') || undefined, fetchFn: fetcher.fetchFn };
  const registered = await registerClient(authority.issuer, request).catch((error) => {
    throw fetchFailure(error) ?? notRegistered(launch, found, fetcher, error);
  });
  return clientOf(registered, metadata);
}

function clientOf(client: OAuthClientInformationMixed, metadata: AuthorizationServerMetadata | undefined): Client {
  const method = selectClientAuthMethod(client, metadata?.token_endpoint_auth_methods_supported ?? []);
  return { id: client.client_id, secret: client.client_secret, method };
}

function notRegistered(
  launch: HostedLaunch,
  { metadata }: Discovered,
  { outage, last }: SdkFetch,
  error: unknown,
): Failure {
  if (outage) return authorityUnreachable(launch, `it answered with HTTP ${outage}`);
  if (!metadata) return loginFailed(launch, 'it offers no OAuth login.', `If it takes a token: ${supplyToken(launch)}`);
  const { status = 0, fields } = last ?? {};
  const said =
    status < 300 ? `its answer has no valid ${faultyField(error)}` : (fields?.error_description ?? `HTTP ${status}`);
  return loginFailed(launch, `it did not register agents-pack as a client (${said}).`, useRegisteredClient(launch));
}
