// The requests that get tokens from an authorization server, and the one that revokes them.
import { createPrivateKey } from 'node:crypto';
import type {
  AddClientAuthentication,
  AuthorizationServerMetadata,
  FetchLike,
  OAuthTokens,
} from '@modelcontextprotocol/client';
import type { HostedLaunch } from '../connection/launch.js';
import { addCredentials } from '../connection/scrub.js';
import { authorityUnreachable, loginFailed } from './failures.js';
import { fetchFailure } from './fetch.js';
import { createPrivateKeyJwtAuth, OAuthError, selectClientAuthMethod } from './sdk.js';
import type { Authority, Credentials, Tokens } from './seal.js';

type Client = Credentials['client'];

/** The errors that say nothing about the login. The SDK also reports an answer that is not OAuth as `server_error`. */
const PASSING_ERRORS = ['server_error', 'temporarily_unavailable', 'slow_down', 'too_many_requests'];
const CURVE_ALGORITHMS: Record<string, string> = { prime256v1: 'ES256', secp384r1: 'ES384', secp521r1: 'ES512' };

/** What each of the SDK's token requests takes. */
export interface TokenOptions {
  metadata?: AuthorizationServerMetadata;
  resource?: string;
  clientInformation: Client;
  addClientAuthentication?: AddClientAuthentication;
  fetchFn: FetchLike;
}

/** The authorization server has answered, and said no. */
export class Denied extends Error {
  constructor(readonly answer: OAuthError) {
    super(answer.message && answer.message !== answer.code ? `${answer.code}: ${answer.message}` : answer.code);
  }

  get isAboutClient(): boolean {
    return this.answer.code === 'invalid_client' || this.answer.code === 'unauthorized_client';
  }
}

/** Throws `Denied`, or a `Failure` for anything that may pass. */
export async function requestTokens(
  launch: HostedLaunch,
  { authority: { metadata, resource }, client }: Pick<Credentials, 'authority' | 'client'>,
  fetch: FetchLike,
  request: (options: TokenOptions) => Promise<OAuthTokens>,
): Promise<Tokens & { scope?: string }> {
  let status = 0;
  const fetchFn: FetchLike = async (...args) => {
    const response = await fetch(...args);
    status = response.status;
    return response;
  };
  const options = {
    metadata,
    resource,
    clientInformation: client,
    addClientAuthentication: signerOf(launch, client),
    fetchFn,
  };
  const issuedAt = Date.now();
  const answer = await request(options).catch((error) => {
    const isDenial = error instanceof OAuthError && !PASSING_ERRORS.includes(error.code);
    if (isDenial && status < 500 && status !== 408 && status !== 429) throw new Denied(error);
    // The body is left out: it may hold tokens in a form that we cannot read.
    throw fetchFailure(error) ?? authorityUnreachable(launch, `it answered with HTTP ${status}, and no token`);
  });
  const { access_token: access, refresh_token: refresh, expires_in: seconds, scope } = answer;
  addCredentials(launch, [access, refresh]);
  if (!/^[!-~]+$/.test(access) || /^dpop$/i.test(answer.token_type)) {
    throw loginFailed(launch, 'its authorization server gave no bearer token.');
  }
  return {
    access,
    refresh,
    issuedAt,
    expiresAt: seconds && seconds > 0 ? issuedAt + 1000 * seconds : undefined,
    scope,
  };
}

/** A secret that is a private key is never sent. It signs an assertion instead (`private_key_jwt`). */
function signerOf(
  launch: HostedLaunch,
  { client_id, client_secret = '' }: Client,
): AddClientAuthentication | undefined {
  if (!client_secret.includes('-----BEGIN')) return undefined;
  try {
    const key = createPrivateKey(client_secret);
    const alg =
      key.asymmetricKeyType === 'rsa' ? 'RS256' : CURVE_ALGORITHMS[key.asymmetricKeyDetails?.namedCurve ?? ''];
    const privateKey = String(key.export({ type: 'pkcs8', format: 'pem' }));
    if (alg) return createPrivateKeyJwtAuth({ issuer: client_id, subject: client_id, privateKey, alg });
  } catch {
    // Reported below, without the library's words, which may quote the key.
  }
  throw loginFailed(
    launch,
    "its client's private key cannot be used.",
    'Give an RSA or EC key, as PEM with no passphrase.',
  );
}

export function revocationUrl({ metadata }: Authority): string | undefined {
  const url = (metadata as { revocation_endpoint?: unknown } | undefined)?.revocation_endpoint;
  return typeof url === 'string' && URL.canParse(url) ? url : undefined;
}

/** RFC 7009, which the SDK lacks. Returns whether the server accepted. */
export async function revokeToken(
  launch: HostedLaunch,
  { authority: { metadata }, client }: Credentials,
  url: string,
  form: Record<string, string>,
  fetch: FetchLike,
): Promise<boolean> {
  const { client_id, client_secret = '' } = client;
  const headers = new Headers({ 'content-type': 'application/x-www-form-urlencoded' });
  const body = new URLSearchParams(form);
  const sign = signerOf(launch, client);
  const method = selectClientAuthMethod(client, metadata?.token_endpoint_auth_methods_supported ?? []);
  if (sign) await sign(headers, body, url, metadata);
  else if (method === 'client_secret_basic')
    headers.set('authorization', `Basic ${btoa(`${client_id}:${client_secret}`)}`);
  else body.set('client_id', client_id);
  if (!sign && method === 'client_secret_post') body.set('client_secret', client_secret);
  return (await fetch(url, { method: 'POST', headers, body })).ok;
}
