import { cancelled } from '../connection/failures.js';
import type { HostedLaunch, Login, Refusal, Token } from '../connection/launch.js';
import { ignore, unlessAborted, within } from '../connection/waiting.js';
import { Failure } from '../model/errors.js';
import { authorityUnreachable } from './failures.js';
import { noteAccepted, noteRefused } from './refusals.js';
import type { HeldToken, LoginContext, Renewal, TokenSource } from './source.js';
import { StoredSource } from './stored-source.js';

/** In the last fifth of its life a token is renewed in the background, and in the last twentieth a request waits for that. */
const EARLY = { share: 1 / 5, mostMs: 300_000 };
const LATE = { share: 1 / 20, mostMs: 10_000 };
/** Requests wait for a renewal until it is this old. It then goes on without them. */
const WAIT_MS = 15_000;
/** The pause after an early renewal has failed. */
const RETRY_MS = 5000;

/** Decides when one launch's token is renewed. All its requests share each renewal. */
export class ServerLogin implements Login {
  #source?: Promise<TokenSource>;
  #renewal?: { of: string | undefined; done: Promise<void>; closed: AbortSignal; began: number };
  #failedAt = -Infinity;

  constructor(readonly context: LoginContext) {}

  async token(closed: AbortSignal): Promise<Token | undefined> {
    const held = await this.#current();
    if (!held?.renew || !isWithin(EARLY, held)) return held;
    if (!isWithin(LATE, held)) {
      if (performance.now() - this.#failedAt > RETRY_MS) this.#renew(held.value, held.renew, closed).catch(ignore);
      return held;
    }
    try {
      return await this.#afterRenewal(held.value, held.renew, closed);
    } catch (error) {
      if (error instanceof Failure && Date.now() < (held.expiresAt ?? 0)) return held;
      throw error;
    }
  }

  async replace(refusal: Refusal, closed: AbortSignal): Promise<Token | undefined> {
    const source = await this.#loadSource();
    const held = await source.current();
    const { status, challenge = '' } = refusal;
    // Some servers answer an expired token with a 403.
    const isAboutToken = status === 401 || challenge.includes('invalid_token');
    const mayWiden = source.answer && !this.context.settings.scopes && challenge.includes('insufficient_scope');
    if (!isAboutToken && !mayWiden) return undefined;
    if (held && held.value !== refusal.token?.value) return this.token(closed);
    const answer: Renewal = async (signal) =>
      source.answer?.((await import('./challenge.js')).challengeIn(refusal), signal);
    const renew = held && isAboutToken ? held.renew : source.answer && answer;
    const next = renew && (await this.#afterRenewal(held?.value, renew, closed));
    return next && { ...next, isNew: true };
  }

  async explain(refusal: Refusal): Promise<Failure> {
    return (await import('./challenge.js')).explainRefusal(this.context, refusal);
  }

  note(request: string, failure?: unknown): Promise<void> | undefined {
    return failure ? noteRefused(this.context, request, failure) : noteAccepted(this.context, request);
  }

  #loadSource(): Promise<TokenSource> {
    const { context } = this;
    this.#source ??= context.settings.clientCredentials
      ? import('./client-source.js').then(({ ClientSource }) => new ClientSource(context))
      : Promise.resolve(new StoredSource(context));
    return this.#source;
  }

  async #current(): Promise<HeldToken | undefined> {
    return (await this.#loadSource()).current();
  }

  async #afterRenewal(of: string | undefined, renew: Renewal, closed: AbortSignal): Promise<HeldToken | undefined> {
    const { launch } = this.context;
    const renewed = this.#renew(of, renew, closed).catch((error) => {
      // The connection that began it has closed, and ours has not.
      if (error instanceof Failure && error.code === 'CANCELLED' && !closed.aborted)
        return this.#renew(of, renew, closed);
      throw error;
    });
    await within(
      WAIT_MS - (performance.now() - (this.#renewal?.began ?? 0)),
      unlessAborted(closed, renewed, () => cancelled(launch)),
      () => {
        throw authorityUnreachable(launch, `no new token came within ${WAIT_MS / 1000} s`);
      },
    );
    return this.#current();
  }

  #renew(of: string | undefined, renew: Renewal, closed: AbortSignal): Promise<void> {
    if (this.#renewal && this.#renewal.of === of && !this.#renewal.closed.aborted) return this.#renewal.done;
    const done = renew(closed)
      .catch((error) => {
        this.#failedAt = performance.now();
        throw error;
      })
      .finally(() => {
        if (this.#renewal?.done === done) this.#renewal = undefined;
      });
    this.#renewal = { of, done, closed, began: performance.now() };
    return done;
  }
}

/** For a launch that has a login. */
export function contextOf(launch: HostedLaunch): LoginContext {
  return (launch.login as ServerLogin).context;
}

function isWithin({ share, mostMs }: typeof EARLY, { issuedAt, expiresAt }: HeldToken): boolean {
  return expiresAt !== undefined && expiresAt - Date.now() < Math.min(share * (expiresAt - issuedAt), mostMs);
}
