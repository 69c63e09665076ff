import type { Transport } from '@modelcontextprotocol/client';
import type { Failure } from '../model/errors.js';
import type { Message } from './protocol.js';

/** Carries messages to a server. `close` leaves nothing running, whatever state the channel is in. */
export interface Channel
  extends Pick<Transport, 'start' | 'send' | 'close' | 'setProtocolVersion' | 'hasPerRequestStream'> {
  /** Returns a more specific failure than a timeout, if the channel knows why the server is silent. */
  explainSilence?(): Failure | undefined;
}

export interface Listener {
  receive(message: Message): void;
  /** Called when the channel can no longer be used. */
  end(reason: Failure): void;
  /** Called with each line of a local server's output that is not a message, already scrubbed. */
  log(line: string): void;
}
