import type { HostedLaunch, Token } from '../connection/launch.js';
import type { OAuthSettings } from '../model/definition.js';
import type { ServerEvent } from '../model/events.js';
import type { LoginFile } from '../state/login.js';
import type { Host } from '../system/host.js';
import type { Challenge } from './failures.js';
import type { Tokens } from './seal.js';

/** What the tokens of one launch depend on. */
export interface LoginContext {
  launch: HostedLaunch;
  /** With their references resolved. */
  settings: OAuthSettings;
  binding: string;
  file: LoginFile;
  self: Host['self'];
  log(event: ServerEvent): void;
}

/** It may ignore the signal, where stopping halfway would lose the login. */
export type Renewal = (signal: AbortSignal) => Promise<void>;

export interface HeldToken extends Token, Pick<Tokens, 'issuedAt' | 'expiresAt'> {
  /** Absent when nothing can take its place. */
  renew?: Renewal;
}

/** Where a server's tokens come from. Both methods may throw a `Failure`. */
export interface TokenSource {
  current(): Promise<HeldToken | undefined>;
  /** Gets a token that meets the challenge, where that needs no person. */
  answer?(challenge: Challenge, signal: AbortSignal): Promise<void>;
}
