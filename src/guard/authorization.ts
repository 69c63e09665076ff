import type { Launch } from '../connection/launch.js';
import type { Recording } from '../model/catalogue.js';
import type { Failure } from '../model/errors.js';
import type { Subject } from '../model/steps.js';

/** Permission to offer a server's approved tools. */
export interface Authorization {
  /** Changes with the definition, the consent, the approval or the secrets. */
  key: string;
  recording: Recording;
  /** The names of the approved part. */
  tools: string[];
  /** May throw a `Failure`. */
  launch(): Promise<Launch>;
}

/** All that the guard knows of this machine's state. */
export interface ApprovalSource extends Subject {
  /** Fresh from disk, and cheap when nothing changed. A failure says why no tools may be offered. */
  authorize(): Authorization | Failure;
  /** Records a new candidate for the whole machine. Gives the answer to calls, with the command to review it. */
  halt(approved: Recording, found: Recording): Promise<Failure>;
  /** Marks the server as running, until the result is called. */
  markActive(): () => void;
}
