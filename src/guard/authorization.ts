import type { Launch } from '../connection/launch.js';
import type { Recording } from '../model/catalogue.js';
import type { Failure } from '../model/errors.js';
import type { Subject } from '../model/steps.js';

/** Permission to list and call a server's approved tools. */
export interface Authorization {
  /** Changes with the definition, the consent, the approval or the secrets. */
  key: string;
  recording: Recording;
  /** The names of the approved tools. */
  tools: string[];
  /** May throw a `Failure`. */
  launch(): Promise<Launch>;
}

/** The guard's only access to this machine's records. */
export interface ApprovalSource extends Subject {
  /** Returns permission to call the approved tools, or the reason why not. Cheap when no record has changed. */
  authorize(): Authorization | Failure;
  /** Records a changed catalogue, which blocks the server in every agent. Returns the failure to answer calls with. */
  halt(approved: Recording, found: Recording): Promise<Failure>;
  /** Marks the server as running, until the returned function is called. */
  markActive(): () => void;
}
