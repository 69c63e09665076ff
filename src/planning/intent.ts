import type { ProviderId, Server } from '../model/definition.js';
import type { Subject } from '../model/steps.js';

/** What one server should become, and what to do about entries that stand in the way. */
export interface Intent extends Subject {
  /** Undefined for nothing. */
  server: Server | undefined;
  /** Overwrite or remove an entry of ours that has drifted. Never one that is unmanaged. */
  force?: boolean;
  /** Take these providers' entries as ours, as they are now. */
  adopt?: readonly ProviderId[];
  /** Give up these providers' entries, and leave them in place. */
  release?: readonly ProviderId[];
  /** Leave every other provider as it is. */
  only?: readonly ProviderId[];
  allowUnavailable?: boolean;
  /** The person wrote this definition, anew or on top of one that had their consent. */
  authored?: boolean;
  /** The entry that an import reads, which is what a person must consent to. */
  source?: { name: string; provider: ProviderId };
  /** Values for the keyring, by id. */
  secrets?: ReadonlyMap<string, string>;
  /** Also delete its consent, approval and secrets. */
  forget?: boolean;
}
