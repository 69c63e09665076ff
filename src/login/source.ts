import type { Token } from '../connection/launch.js';
import type { Challenge } from './failures.js';
import type { Tokens } from './seal.js';

/** It may ignore the signal, where stopping halfway would lose the login. */
export type Renewal = (signal: AbortSignal) => Promise<void>;

export interface HeldToken extends Token, Pick<Tokens, 'issuedAt' | 'expiresAt'> {
  /** Absent when nothing can take its place. */
  renew?: Renewal;
}

/** Where a server's tokens come from. Both methods may throw a `Failure`. */
export interface TokenSource {
  current(): Promise<HeldToken | undefined>;
  /** Gets the first token, where that needs no person. */
  begin?(challenge: Challenge, signal: AbortSignal): Promise<void>;
}
