// Finds a server's authorization server, and the scopes to ask it for.
import type { AuthorizationServerMetadata } from '@modelcontextprotocol/client';
import { isWithinResource } from '../connection/bearer.js';
import { quote } from '../connection/failures.js';
import type { HostedLaunch } from '../connection/launch.js';
import { ignore } from '../connection/waiting.js';
import { digest } from '../model/digest.js';
import type { Failure } from '../model/errors.js';
import { same } from '../model/json.js';
import { scopesIn } from '../model/login.js';
import { commandFor } from '../model/steps.js';
import { checkAddress } from './contact.js';
import { authorityUnreachable, type Challenge, leaveToAgents, loginFailed, tellOwners } from './failures.js';
import { discoverOAuthServerInfo, IssuerMismatchError } from './sdk.js';
import { faultyField, fetchFailure, SdkFetch } from './sdk-fetch.js';
import type { Authority } from './seal.js';
import type { LoginContext } from './source.js';

export interface Discovered {
  authority: Authority;
  /** Without it, the endpoints are the default ones of the 2025-03-26 revision. */
  metadata?: AuthorizationServerMetadata;
  /** Whether the server publishes anything about a login. */
  isPublished: boolean;
  /** The person's choice, else the challenge's, else all that the server has. */
  scopes: string[];
}

export async function discover(
  { launch, settings }: LoginContext,
  challenge: Challenge,
  signal: AbortSignal,
): Promise<Discovered> {
  const resourceMetadataUrl = challenge.metadataUrl ? new URL(challenge.metadataUrl) : undefined;
  const fetcher = new SdkFetch(launch, signal);
  const found = await discoverOAuthServerInfo(launch.url, { resourceMetadataUrl, fetchFn: fetcher.fetchFn }).catch(
    (error) => {
      throw fetchFailure(error) ?? badMetadata(launch, fetcher, error);
    },
  );
  const { authorizationServerUrl: url, authorizationServerMetadata: metadata, resourceMetadata } = found;
  // The SDK takes metadata that it could not read for none, and would then guess at the server's own address.
  const lacksNamed = resourceMetadataUrl !== undefined && !resourceMetadata;
  if (fetcher.outage && (lacksNamed || !metadata))
    throw authorityUnreachable(launch, `it answered with HTTP ${fetcher.outage}`);
  if (lacksNamed && !metadata)
    throw loginFailed(launch, `it names ${resourceMetadataUrl}, which holds no valid metadata.`);

  const resource = resourceMetadata?.resource;
  if (resource && !isWithinResource(new URL(launch.url), resource)) {
    const hint = `If that is the server that you mean: ${commandFor('update', launch, '--url', quote(launch, resource))}`;
    throw loginFailed(
      launch,
      `it wants a token for another resource, ${resource}`,
      `${hint}\n${leaveToAgents(launch)}`,
    );
  }
  // The SDK drops this field from OpenID's metadata.
  const revocation = metadata && fetcher.last?.fields?.revocation_endpoint;
  const authority = {
    issuer: metadata?.issuer ?? url,
    tokenUrl: metadata?.token_endpoint ?? new URL('/token', url).href,
    revocationUrl: typeof revocation === 'string' && URL.canParse(revocation) ? revocation : undefined,
    resource,
  };
  const choices = [settings.scopes, challenge.scopes, resourceMetadata?.scopes_supported].map((each) => scopesIn(each));
  return {
    authority,
    metadata,
    isPublished: Boolean(metadata ?? resourceMetadata),
    scopes: choices.find(({ length }) => length > 0) ?? [],
  };
}

function badMetadata(launch: HostedLaunch, { last }: SdkFetch, error: unknown): Failure {
  const fault =
    error instanceof IssuerMismatchError
      ? `names another issuer, ${last?.fields?.issuer}`
      : `has no valid ${faultyField(error)}.`;
  return loginFailed(launch, `the metadata at ${last?.url} ${fault}`, tellOwners(launch));
}

const spelt = (issuer: string): string => issuer.replace(/\/$/, '');

function pinOf({ settings }: LoginContext, { issuer }: Authority): { client: string; issuer: string } {
  return { client: digest(settings.clientId), issuer: digest(spelt(issuer)) };
}

/** A client's secret outlasts any token, so the server may not send it to another place than the one that first took it. */
export function checkAuthority(context: LoginContext, authority: Authority): void {
  const { launch, settings, file } = context;
  checkAddress(launch, authority.tokenUrl);
  const issuer = spelt(authority.issuer);
  const [pin, { pinned }] = [pinOf(context, authority), file.read()];
  const hasMoved = settings.clientSecret && pinned?.client === pin.client && pinned.issuer !== pin.issuer;
  if (settings.issuer ? spelt(settings.issuer) === issuer : !hasMoved) return;
  throw loginFailed(
    launch,
    `it names another authorization server than ${settings.issuer ? 'its definition' : 'before'}, ${issuer}. Nothing secret was sent there.`,
    `If you trust that one: ${commandFor('update', launch, '--issuer', quote(launch, issuer))}`,
  );
}

/** Call it once the authority has accepted the secret. A state folder that is read-only must not fail a job. */
export async function pinAuthority(context: LoginContext, authority: Authority): Promise<void> {
  const { settings, file } = context;
  const pinned = pinOf(context, authority);
  if (!settings.clientSecret || same(pinned, file.read().pinned)) return;
  await file.replace({ pinned }).catch(ignore);
}
