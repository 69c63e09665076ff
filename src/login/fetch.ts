// How the SDK's OAuth functions reach an authorization server: by our proxy and certificates, and within limits.
import type { FetchLike } from '@modelcontextprotocol/client';
import { cancelled, Unreachable } from '../connection/failures.js';
import { HttpClient, readBody } from '../connection/http-client.js';
import type { HostedLaunch } from '../connection/launch.js';
import { Failure, messageOf } from '../model/errors.js';
import { isLoopback } from '../model/rules.js';
import type { Subject } from '../model/steps.js';
import { authorityUnreachable, leaveToAgents, loginFailed } from './failures.js';

const ANSWER_MS = 30_000;
const MAX_ANSWER_BYTES = 2 ** 20;
const BODILESS_STATUSES = [204, 205, 304];

/** Enough of a launch to talk to an authorization server, and to hide `secrets` in what that says. */
export function contactFor({ name, scope, ambiguous }: Subject, url: string, secrets: readonly string[]): HostedLaunch {
  const values = secrets.map((text) => ({ text, level: 'credential' as const }));
  return {
    name,
    scope,
    ambiguous,
    timeoutMs: ANSWER_MS,
    values,
    transport: 'http',
    url,
    headers: {},
    route: 'guarded',
  };
}

/** A server names these addresses. One on another machine must not steer us to a service on this one. */
export function checkAddress(launch: HostedLaunch, address: string | URL): void {
  const [url, server] = [new URL(address), new URL(launch.url)];
  if (isLoopback(url) ? isLoopback(server) && /^https?:$/.test(url.protocol) : url.protocol === 'https:') return;
  const why = isLoopback(url) && !isLoopback(server) ? 'is on this machine' : 'is not an HTTPS address';
  const hint = `Tell those who run the server.\n${leaveToAgents(launch)}`;
  throw loginFailed(launch, `it names ${url.protocol}//${url.host} for its login, which ${why}.`, hint);
}

/** The SDK follows a redirect within the origin itself. It ignores a failure in discovery, unless that is a TypeError. */
export function oauthFetch(launch: HostedLaunch, signal?: AbortSignal, limitMs = ANSWER_MS): FetchLike {
  return (address, init = {}) =>
    exchange(launch, new URL(address), init, signal, limitMs).catch((cause) => {
      throw new TypeError('fetch failed', { cause });
    });
}

/** The failure behind an error of `oauthFetch`. */
export function fetchFailure(error: unknown): Failure | undefined {
  const cause = (error as Error | undefined)?.cause ?? error;
  return cause instanceof Failure ? cause : undefined;
}

async function exchange(
  launch: HostedLaunch,
  url: URL,
  { method = 'GET', headers, body }: RequestInit,
  cancel: AbortSignal | undefined,
  limitMs: number,
): Promise<Response> {
  const isOwn = url.origin === new URL(launch.url).origin;
  if (!isOwn || method !== 'GET') checkAddress(launch, url);
  // A gateway in front of the server may want the definition's headers on every path.
  const sent = { ...(isOwn && launch.headers), ...Object.fromEntries(new Headers(headers)) };
  const late = AbortSignal.timeout(limitMs);
  const signal = AbortSignal.any(cancel ? [late, cancel] : [late]);
  const client = new HttpClient({ ...launch, url: url.href });
  // A proxy that never answers has no request to abort.
  signal.addEventListener('abort', () => client.close());
  try {
    const response = await client.send(url, { method, headers: sent, body: body ? String(body) : undefined, signal });
    const text = await readBody(response.body, MAX_ANSWER_BYTES);
    if (text === undefined) throw new Error('it sent more than 1 MiB');
    const {
      status,
      headers: { location },
    } = response;
    return new Response(BODILESS_STATUSES.includes(status) ? null : text, {
      status,
      headers: location ? { location } : {},
    });
  } catch (error) {
    if (cancel?.aborted) throw cancelled(launch);
    if (late.aborted) throw authorityUnreachable(launch, `${url.host} gave no answer within ${limitMs / 1000} s`);
    const cause = error instanceof Unreachable ? error.reason : messageOf(error);
    throw authorityUnreachable(launch, cause, error instanceof Unreachable ? error.advice : undefined);
  } finally {
    client.close();
  }
}
