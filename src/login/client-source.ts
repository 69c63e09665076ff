import { scopesIn } from '../model/login.js';
import { checkAuthority, type Discovered, discover, pinAuthority } from './discovery.js';
import { type Challenge, clientRefused } from './failures.js';
import { namedClient } from './registration.js';
import type { HeldToken, LoginContext, TokenSource } from './source.js';
import { Denied, requestTokens } from './token-requests.js';

/** Tokens for the client itself. Another is to be had at any time, so they stay in memory, and need no keyring. */
export class ClientSource implements TokenSource {
  #held?: HeldToken;
  #scopes: string[] = [];

  constructor(private readonly context: LoginContext) {}

  async current(): Promise<HeldToken | undefined> {
    return this.#held;
  }

  async answer(challenge: Challenge, signal: AbortSignal): Promise<void> {
    const found = await discover(this.context, challenge, signal);
    checkAuthority(this.context, found.authority);
    await this.#request({ ...found, scopes: scopesIn(this.#scopes, found.scopes) }, signal);
    await pinAuthority(this.context, found.authority);
  }

  async #request(found: Discovered, signal: AbortSignal): Promise<void> {
    const { launch } = this.context;
    const { authority, scopes } = found;
    const asker = { authority, client: namedClient(this.context, found) };
    const form = { grant_type: 'client_credentials', scope: scopes.join(' ') };
    const { tokens } = await requestTokens(launch, asker, form, { signal }).catch((error) => {
      throw error instanceof Denied ? clientRefused(launch, error.message) : error;
    });
    const { access: value, issuedAt, expiresAt } = tokens;
    this.#scopes = scopes;
    this.#held = {
      value,
      resource: authority.resource,
      issuedAt,
      expiresAt,
      renew: (next) => this.#request(found, next),
    };
  }
}
