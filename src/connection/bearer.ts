import { setMaxListeners } from 'node:events';
import { SessionExpired } from './channel.js';
import { needsAuth, redirectedAway } from './failures.js';
import { discard, HttpClient, type HttpRequest, type HttpResponse } from './http-client.js';
import type { HostedLaunch, Login, Token } from './launch.js';

/** The first token, another process's newer one, and one that is refreshed for this request. */
const MOST_TRIES = 3;
/** A server that has refused a brand-new token gets no other for this long. */
const REST_MS = 10_000;

/** Returns a client that sends the login's token, if the server can have a login. */
export function httpClientFor(launch: HostedLaunch): HttpClient {
  return launch.login ? new BearerClient(launch, launch.login) : new HttpClient(launch);
}

export function isWithinResource(url: URL, resource: string): boolean {
  const folder = ({ origin, pathname }: URL): string => origin + pathname.replace(/\/?$/, '/');
  return URL.canParse(resource) && folder(url).startsWith(folder(new URL(resource)));
}

/** A server does not act on a request that it refuses, so that one may be sent again with another token. */
class BearerClient extends HttpClient {
  readonly #closer = new AbortController();
  #last?: Token;
  #first?: { token: Token | undefined };
  #resting?: { token: string; since: number };

  constructor(
    private readonly launch: HostedLaunch,
    private readonly login: Login,
  ) {
    super(launch);
    setMaxListeners(0, this.#closer.signal);
  }

  override async send(url: URL, request: HttpRequest): Promise<HttpResponse> {
    const closed = this.#closer.signal;
    let token = request.isLast ? this.#last : await this.login.token(closed);
    for (let tries = 1; ; tries++) {
      this.#check(url, token);
      this.#last = token;
      const headers = token ? { ...request.headers, authorization: `Bearer ${token.value}` } : request.headers;
      const response = await super.send(url, { ...request, headers });
      if (!needsAuth(response.status) || request.isLast) return response;
      await discard(response);
      const refusal = { status: response.status, challenge: response.headers['www-authenticate'], token };
      if (token?.isNew) this.#resting = { token: token.value, since: performance.now() };
      const mayReplace = tries < MOST_TRIES && !this.#isResting(token);
      token = mayReplace ? await this.login.replace(refusal, closed) : undefined;
      if (!token) throw await this.login.explain(refusal);
    }
  }

  override close(): void {
    this.#closer.abort();
    super.close();
  }

  #isResting(token: Token | undefined): boolean {
    return !!token && token.value === this.#resting?.token && performance.now() - this.#resting.since < REST_MS;
  }

  #check(url: URL, token: Token | undefined): void {
    this.#first ??= { token };
    // The new login may be another person's, who must not go on in this session.
    if (token?.login !== this.#first.token?.login) throw new SessionExpired(this.launch);
    // An SSE server names the path for its messages itself.
    const mayLeave = this.launch.transport === 'sse';
    if (token?.resource && !mayLeave && !isWithinResource(url, token.resource)) throw redirectedAway(this.launch, url);
  }
}
