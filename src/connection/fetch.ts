import { setMaxListeners } from 'node:events';
import type { FetchLike } from '@modelcontextprotocol/client';
import type { Failure } from '../model/errors.js';
import { badStatus, messageTooLarge, needsAuth, redirected, unreachable } from './failures.js';
import type { HostedLaunch } from './launch.js';
import { MAX_MESSAGE_BYTES } from './protocol.js';
import { ignore } from './waiting.js';

const EVENT_ENDINGS = ['\n\n', '\n\r\n', '\r\r'];

/** A `fetch` that stays at the server's origin, limits the size of each message, and throws a `Failure`. */
export function containedFetch(launch: HostedLaunch, onOverflow: (failure: Failure) => void): FetchLike {
  return async (url, init) => {
    const { signal, release } = signalForRequest(init?.signal);
    // The SDK follows a redirect itself, through this function.
    const response = await fetch(url, { ...init, signal, redirect: 'manual' }).catch((error) => {
      release();
      throw unreachable(launch, error);
    });
    const events = response.headers.get('content-type')?.includes('text/event-stream') ?? false;
    const { readable, writable } = limitMessages(events, () => onOverflow(messageTooLarge(launch)));
    (response.body?.pipeTo(writable) ?? writable.close()).then(release, release);
    const failure = failureIn(launch, response);
    if (!failure) return response.body ? new Response(readable, response) : response;
    await readable.cancel().catch(ignore);
    throw failure;
  };
}

/** The SDK shares one signal among all requests, and `fetch` would leave a listener on it for each. */
function signalForRequest(shared?: AbortSignal | null): { signal: AbortSignal; release(): void } {
  const controller = new AbortController();
  const abort = (): void => controller.abort(shared?.reason);
  if (shared?.aborted) abort();
  if (shared) setMaxListeners(0, shared);
  shared?.addEventListener('abort', abort);
  return { signal: controller.signal, release: () => shared?.removeEventListener('abort', abort) };
}

function failureIn(launch: HostedLaunch, { status, headers, url }: Response): Failure | undefined {
  if (needsAuth(status)) return badStatus(launch, status);
  const location = status >= 300 && status < 400 ? headers.get('location') : null;
  if (location === null) return undefined;
  const target = new URL(location, url);
  return target.origin === new URL(launch.url).origin ? undefined : redirected(launch, target);
}

/** A stream of events may be endless, so there the count starts again with each event. */
function limitMessages(events: boolean, onOverflow: () => void): TransformStream<Uint8Array, Uint8Array> {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, stream): void {
      const view = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
      const end = events ? Math.max(...EVENT_ENDINGS.map((ending) => view.lastIndexOf(ending))) : -1;
      bytes = end < 0 ? bytes + chunk.length : chunk.length - end;
      if (bytes > MAX_MESSAGE_BYTES) onOverflow();
      else stream.enqueue(chunk);
    },
  });
}
