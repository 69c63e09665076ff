// How an authorization server is reached: by our proxy and certificates, at safe addresses only, and within limits.
import { cancelled, Unreachable } from '../connection/failures.js';
import { HttpClient, type HttpRequest, MOST_REDIRECTS, readBody, redirectOf } from '../connection/http-client.js';
import type { HostedLaunch } from '../connection/launch.js';
import { messageOf } from '../model/errors.js';
import { isRecord } from '../model/json.js';
import { isLoopback } from '../model/rules.js';
import type { Subject } from '../model/steps.js';
import { authorityUnreachable, loginFailed, tellOwners } from './failures.js';
import { type Credentials, secretsIn } from './seal.js';

const ANSWER_MS = 30_000;
const MAX_ANSWER_BYTES = 2 ** 20;

export interface Answer {
  status: number;
  text: string;
}

export interface Patience {
  signal?: AbortSignal;
  limitMs?: number;
}

/** Enough of a launch to talk to a stored login's authorization server, and to hide its secrets in what that says. */
export function contactFor({ name, scope, ambiguous }: Subject, credentials: Credentials): HostedLaunch {
  const { address: url, headers } = credentials;
  const values = [...secretsIn(credentials), ...Object.values(headers)].map((text) => ({
    text,
    level: 'credential' as const,
  }));
  return { name, scope, ambiguous, timeoutMs: ANSWER_MS, values, transport: 'http', url, headers, route: 'guarded' };
}

/** A server names these addresses. One on another machine must not steer us to a service on this one. */
export function checkAddress(launch: HostedLaunch, address: string | URL): void {
  const [url, server] = [new URL(address), new URL(launch.url)];
  if (isLoopback(url) ? isLoopback(server) && /^https?:$/.test(url.protocol) : url.protocol === 'https:') return;
  const why = isLoopback(url) && !isLoopback(server) ? 'is on this machine' : 'is not an HTTPS address';
  throw loginFailed(launch, `it names ${url.protocol}//${url.host} for its login, which ${why}.`, tellOwners(launch));
}

/** Follows a redirect only within the origin. Throws a `Failure` when there is no answer. */
export async function ask(
  launch: HostedLaunch,
  first: URL,
  request: HttpRequest,
  { signal: cancel, limitMs = ANSWER_MS }: Patience,
): Promise<Answer> {
  const isOwn = first.origin === new URL(launch.url).origin;
  if (!isOwn || request.method !== 'GET') checkAddress(launch, first);
  // A gateway in front of the server may want the definition's headers on every path.
  const headers = { ...(isOwn && launch.headers), ...request.headers };
  const late = AbortSignal.timeout(limitMs);
  const signal = AbortSignal.any(cancel ? [late, cancel] : [late]);
  const client = new HttpClient({ ...launch, url: first.href });
  // A proxy that never answers has no request to abort.
  signal.addEventListener('abort', () => client.close());
  try {
    for (let url = first, redirects = 0; ; redirects++) {
      const response = await client.send(url, { ...request, headers, signal });
      const text = await readBody(response.body, MAX_ANSWER_BYTES);
      if (text === undefined) throw new Error('it sent more than 1 MiB');
      const next = redirectOf(url, request, response);
      if (next?.origin !== first.origin || redirects === MOST_REDIRECTS) return { status: response.status, text };
      url = next;
    }
  } catch (error) {
    if (cancel?.aborted) throw cancelled(launch);
    if (late.aborted) throw authorityUnreachable(launch, `${first.host} gave no answer within ${limitMs / 1000} s`);
    if (error instanceof Unreachable) throw authorityUnreachable(launch, error.reason, error.advice);
    throw authorityUnreachable(launch, messageOf(error));
  } finally {
    client.close();
  }
}

/** An answer's JSON object, without the members that are null or empty: servers send those for what they leave out. */
export function fieldsIn({ text }: Answer): Record<string, unknown> | undefined {
  try {
    const parsed: unknown = JSON.parse(text.trim());
    return isRecord(parsed)
      ? Object.fromEntries(Object.entries(parsed).filter(([, value]) => value !== null && value !== ''))
      : undefined;
  } catch {
    return undefined;
  }
}
