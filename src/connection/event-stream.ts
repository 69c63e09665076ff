import type { Readable } from 'node:stream';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import type { Listener } from './channel.js';
import { messageTooLarge } from './failures.js';
import type { HostedLaunch } from './launch.js';
import { isAnswer, MAX_MESSAGE_BYTES, messagesIn } from './protocol.js';

/** What a stream has said so far, and what is needed to resume it. */
export interface StreamState {
  lastId?: string;
  /** The pause that the server asks for before it is resumed. */
  retryMs?: number;
  hasAnswered?: boolean;
  /** A resumed stream may stay open after the answer that we came for. */
  stopsAtAnswer?: boolean;
  /** How often in a row it has ended with no event. */
  emptyRuns?: number;
  /** SSE servers name the address for our messages. */
  onEndpoint?(address: string): void;
}

/** Hands a stream's messages to the listener, at its pace. Resolves when the stream ends or breaks. */
export async function readEvents(
  launch: HostedLaunch,
  listener: Listener,
  body: Readable,
  state: StreamState,
): Promise<void> {
  const overflow = (): void => listener.end(messageTooLarge(launch));
  const onEvent = ({ id, event = 'message', data }: EventSourceMessage): void => {
    state.emptyRuns = 0;
    if (id) state.lastId = id;
    if (data.length > MAX_MESSAGE_BYTES) overflow();
    else if (event === 'endpoint') state.onEndpoint?.(data);
    else if (event === 'message') {
      for (const message of messagesIn(data)) {
        state.hasAnswered ||= isAnswer(message);
        listener.receive(message);
      }
    }
  };
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_BYTES,
    onEvent,
    onRetry: (ms) => {
      state.retryMs = ms;
    },
    onError: ({ type }) => type === 'max-buffer-size-exceeded' && overflow(),
  });
  state.emptyRuns = (state.emptyRuns ?? 0) + 1;
  const decoder = new TextDecoder();
  try {
    for await (const chunk of body) {
      parser.feed(decoder.decode(chunk, { stream: true }));
      if (state.stopsAtAnswer && state.hasAnswered) break;
      await listener.backlog();
    }
  } catch {
    // A stream that breaks is resumed, or reported, like one that ends.
  }
}
