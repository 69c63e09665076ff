import { quote } from '../connection/failures.js';
import { commandFor } from '../model/steps.js';
import { checkAuthority, type Discovered, discover } from './discovery.js';
import { type Challenge, LoginRequired } from './failures.js';
import { oauthFetch } from './fetch.js';
import { ClientCredentialsProvider, fetchToken } from './sdk.js';
import type { HeldToken, TokenSource } from './source.js';
import type { LoginContext } from './stored-source.js';
import { Denied, requestTokens } from './token-requests.js';

/** Tokens for the client itself. Another is to be had at any time, so they stay in memory, and need no keyring. */
export class ClientSource implements TokenSource {
  #held?: HeldToken;

  constructor(private readonly context: LoginContext) {}

  async current(): Promise<HeldToken | undefined> {
    return this.#held;
  }

  async begin(challenge: Challenge, signal: AbortSignal): Promise<void> {
    const { launch, settings, file } = this.context;
    const found = await discover(launch, settings, challenge, oauthFetch(launch, signal));
    await checkAuthority(launch, found.authority, settings, file);
    await this.#request(found, signal);
  }

  async #request(found: Discovered, signal: AbortSignal): Promise<void> {
    const { launch, settings } = this.context;
    const { clientId = '', clientSecret = '' } = settings;
    const { authority, scopes } = found;
    const expectedIssuer = authority.metadata?.issuer ?? authority.url;
    const scope = scopes.join(' ') || undefined;
    const client = { client_id: clientId, client_secret: clientSecret };
    const tokens = await requestTokens(launch, { authority, client }, oauthFetch(launch, signal), (options) => {
      const provider = new ClientCredentialsProvider({ clientId, clientSecret, expectedIssuer, scope });
      const { addClientAuthentication } = options;
      return fetchToken(Object.assign(provider, { addClientAuthentication }), authority.url, options);
    }).catch((error) => {
      if (!(error instanceof Denied)) throw error;
      const message = `The authorization server of ${launch.name} refused its client credentials: ${quote(launch, error.message)}`;
      const hint = `Check the client, its secret and its scopes: ${commandFor('get', launch)}`;
      throw new LoginRequired(launch, message, undefined, undefined, hint);
    });
    const { access: value, issuedAt, expiresAt } = tokens;
    this.#held = {
      value,
      resource: authority.resource,
      issuedAt,
      expiresAt,
      renew: (next) => this.#request(found, next),
    };
  }
}
