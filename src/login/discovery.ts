// Finds a server's authorization server, and the scopes to ask it for.
import type { FetchLike } from '@modelcontextprotocol/client';
import { quote } from '../connection/failures.js';
import type { HostedLaunch } from '../connection/launch.js';
import type { OAuthSettings } from '../model/definition.js';
import { digest } from '../model/digest.js';
import { scopesIn } from '../model/login.js';
import { commandFor } from '../model/steps.js';
import type { LoginFile } from '../state/login.js';
import { type Challenge, leaveToAgents, loginFailed } from './failures.js';
import { checkAddress, fetchFailure } from './fetch.js';
import { checkResourceAllowed, discoverOAuthServerInfo, IssuerMismatchError } from './sdk.js';
import type { Authority } from './seal.js';

export interface Discovered {
  authority: Authority;
  /** Whether the server publishes anything about a login. If not, the addresses are those of the 2025-03-26 revision. */
  isPublished: boolean;
  /** The person's choice, else the challenge's, else all that the server has. */
  scopes: string[];
}

export async function discover(
  launch: HostedLaunch,
  settings: OAuthSettings,
  challenge: Challenge | undefined,
  fetchFn: FetchLike,
): Promise<Discovered> {
  const resourceMetadataUrl = challenge?.metadataUrl ? new URL(challenge.metadataUrl) : undefined;
  const found = await discoverOAuthServerInfo(launch.url, { resourceMetadataUrl, fetchFn }).catch((error) => {
    const cause =
      error instanceof IssuerMismatchError
        ? "its authorization server's metadata names another issuer."
        : 'its authorization server has no valid metadata.';
    throw fetchFailure(error) ?? loginFailed(launch, cause);
  });
  const { authorizationServerUrl: url, authorizationServerMetadata: metadata, resourceMetadata } = found;
  const resource = resourceMetadata?.resource;
  if (resource && !checkResourceAllowed({ requestedResource: launch.url, configuredResource: resource })) {
    const hint = `Check its URL: ${commandFor('get', launch)}\n${leaveToAgents(launch)}`;
    throw loginFailed(launch, `it wants a token for another resource, ${resource}`, hint);
  }
  const choices = [settings.scopes, challenge?.scopes, resourceMetadata?.scopes_supported].map((each) =>
    scopesIn(each),
  );
  return {
    authority: { url, metadata, resource },
    isPublished: Boolean(metadata ?? resourceMetadata),
    scopes: choices.find(({ length }) => length > 0) ?? [],
  };
}

/** A client's secret outlasts any token, so the server may not send it to another place than it did at first. */
export async function checkAuthority(
  launch: HostedLaunch,
  { url, metadata }: Authority,
  { issuer: chosen, clientId, clientSecret }: OAuthSettings,
  file: LoginFile,
): Promise<void> {
  checkAddress(launch, metadata?.token_endpoint ?? url);
  const spelt = (issuer: string): string => issuer.replace(/\/$/, '');
  const issuer = spelt(metadata?.issuer ?? url);
  const pin = { client: digest(clientId), issuer: digest(issuer) };
  const { pinned } = file.read();
  const isPinned = clientSecret !== undefined && pinned?.client === pin.client;
  if (chosen ? spelt(chosen) !== issuer : isPinned && pinned.issuer !== pin.issuer) {
    throw loginFailed(
      launch,
      `it names another authorization server than ${chosen ? 'its definition' : 'before'}, ${issuer}. Nothing secret was sent there.`,
      `If you trust that one: ${commandFor('update', launch, '--issuer', quote(launch, issuer))}`,
    );
  }
  if (clientSecret && !isPinned && !chosen) await file.withTurn(() => file.write({ pinned: pin }));
}
