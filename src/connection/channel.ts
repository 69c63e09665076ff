import type { Transport } from '@modelcontextprotocol/client';
import type { Failure } from '../model/errors.js';
import type { Message } from './protocol.js';

/** Carries messages to a server. `close` leaves nothing running, whatever state the channel is in. */
export interface Channel
  extends Pick<Transport, 'start' | 'send' | 'close' | 'setProtocolVersion' | 'hasPerRequestStream'> {
  /** A better account of the server's silence than that time ran out. */
  explainSilence?(): Failure | undefined;
}

export interface Listener {
  receive(message: Message): void;
  /** The channel is of no more use. */
  end(reason: Failure): void;
  /** A line that a local server printed beside its messages, with no secret in it. */
  log(line: string): void;
}
