import { addCredentials } from '../connection/scrub.js';
import { pause } from '../connection/waiting.js';
import { Failure, onlyFailure } from '../model/errors.js';
import type { ServerEvent } from '../model/events.js';
import { commandFor } from '../model/steps.js';
import { addressOf, boundTo, type Grant } from '../state/login.js';
import { readSecret } from '../system/keyring.js';
import { checkClient, clientRefused, loginEnded, noKeyring } from './failures.js';
import { type Credentials, secretsIn, unseal } from './seal.js';
import type { HeldToken, LoginContext, TokenSource } from './source.js';

/** After this, the refresher waits for its turn instead, and says who holds it. */
const BUSY_MS = 5000;
const LOOK_MS = 10;

/** The tokens that a person's login left. Each use reads the file, so a refresh, a login or a logout counts at once. */
export class StoredSource implements TokenSource {
  #key?: { account: string; value: string };
  #opened?: { sealed: string; credentials: Credentials };

  constructor(private readonly context: LoginContext) {}

  async current(): Promise<HeldToken | undefined> {
    const { launch, binding, file } = this.context;
    const { grant } = boundTo(binding, file.read());
    if (!grant) return undefined;
    const key = await this.#keyOf(grant);
    const { address, authority, client, tokens } = this.#open(grant, key);
    if (address !== addressOf(launch.url)) {
      const message = `The login to ${launch.name} is for another address than its URL gives here, so it is not used.`;
      throw new Failure(
        'AUTH_REQUIRED',
        message,
        `A person can log in to this one instead: ${commandFor('login', launch)}`,
      );
    }
    const { access: value, issuedAt, expiresAt } = tokens;
    const renew = tokens.refresh ? () => this.#refresh(grant, key, client.id) : undefined;
    return { value, login: grant.account, resource: authority.resource, issuedAt, expiresAt, renew };
  }

  async #keyOf({ account }: Grant): Promise<string> {
    if (this.#key?.account === account) return this.#key.value;
    const value = await readSecret(account).catch((failure: Failure) => {
      throw noKeyring(this.context.launch, failure);
    });
    if (!value) throw loginEnded(this.context.launch, account, 'the OS keyring does not have its key');
    this.#key = { account, value };
    return value;
  }

  #open({ sealed, account }: Grant, key: string): Credentials {
    if (this.#opened?.sealed === sealed) return this.#opened.credentials;
    const credentials = unseal(key, sealed);
    if (!credentials) throw loginEnded(this.context.launch, account, 'its file is damaged');
    addCredentials(this.context.launch, secretsIn(credentials));
    this.#opened = { sealed, credentials };
    return credentials;
  }

  async #refresh({ sealed: stale, account }: Grant, key: string, clientId: string): Promise<void> {
    const { launch, settings, file, self, log } = this.context;
    const began = performance.now();
    // Another guard may be at it already, and then no process need be started.
    while (file.isBusy && performance.now() - began < BUSY_MS) await pause(LOOK_MS);
    const { grant } = file.read();
    if (grant?.sealed !== stale) return;
    const ended = (reason: string): Failure => loginEnded(launch, account, `its authorization server said "${reason}"`);
    if (grant.denial) throw ended(grant.denial);

    const { name, scope, ambiguous } = launch;
    const clientSecret = settings.clientId === clientId ? settings.clientSecret : undefined;
    const job = {
      subject: { name, scope, ambiguous },
      path: file.path,
      key,
      stale,
      headers: launch.headers,
      clientSecret,
    };
    const logged = (how: Pick<ServerEvent, 'outcome' | 'code' | 'detail'>): void =>
      log({ event: 'refresh', ms: performance.now() - began, ...how });
    try {
      const outcome = await (await import('./refresher.js')).refreshApart(self, job);
      if (typeof outcome === 'object') {
        // This process may have an old secret, while the other agents have the right one.
        const isOurSecret = outcome.isAboutClient && clientSecret;
        throw isOurSecret
          ? new Failure('AUTH_REQUIRED', clientRefused(launch, outcome.reason).message, checkClient(launch))
          : ended(outcome.reason);
      }
      if (outcome === 'refreshed') logged({ outcome: 'ok' });
    } catch (error) {
      const { code, message } = onlyFailure(error);
      logged({ outcome: 'failed', code, detail: message });
      throw error;
    }
  }
}
