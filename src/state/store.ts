import path from 'node:path';
import * as v from 'valibot';
import { type Recording, RecordingSchema } from '../model/catalogue.js';
import type { Scope } from '../model/definition.js';
import { digestBytes } from '../model/digest.js';
import { remember } from '../model/remember.js';
import { realPath } from '../system/files.js';
import { folderFrom, type Host } from '../system/host.js';
import type { Draft } from '../transaction/draft.js';
import { Journal } from '../transaction/journal.js';
import { Ledger } from './ledger.js';
import { Lock } from './lock.js';
import { readStored, storedText } from './stored.js';

export const LOCK_NAME = 'mcp-lock.json';
export const FOLDER_NAME = '.agents-pack';

export function stateFolder(host: Host): string {
  return folderFrom(host, 'AGENTS_PACK_HOME', FOLDER_NAME);
}

/** All that belongs to this machine, apart from the user's lock so that the lock can travel alone. */
export function machineFolder(host: Host): string {
  return path.join(stateFolder(host), 'machine');
}

export function journalOf(host: Host): Journal {
  return new Journal(realPath(machineFolder(host)), realPath(host.home));
}

/** A catalogue, and the digest of the definition that it came from. */
const seen = { digest: v.string(), definition: v.string(), at: v.string(), recording: RecordingSchema };
const LimitSchema = v.object({ tools: v.optional(v.array(v.string())), readOnly: v.optional(v.boolean()) });
/** The part that a person asked for, which also holds for the next approval. */
export type Limit = v.InferInput<typeof LimitSchema>;

const ReviewSchema = v.object({
  candidate: v.optional(v.object(seen)),
  approval: v.optional(v.object({ ...seen, tools: v.array(v.string()), limit: LimitSchema })),
  halted: v.optional(v.object({ at: v.string(), summary: v.string(), recording: RecordingSchema })),
});

const REVIEW_FORMAT = { schema: ReviewSchema, migrations: [] };

export interface Candidate {
  digest: string;
  definition: string;
  at: string;
  recording: Recording;
}

export interface Review {
  candidate?: Candidate;
  approval?: Candidate & { tools: string[]; limit: Limit };
  /** A call found other tools than the approved ones. Only a new approval clears it. */
  halted?: { at: string; summary: string; recording: Recording };
}

/** The lock of one scope in one place, and this machine's records about it. */
export class Store {
  readonly lock: Lock;
  readonly ledger: Ledger;
  readonly #folder: string;
  readonly #reviews = new Map<string, Review>();

  /** `root` is the project's, for every scope but `user`. */
  constructor(
    private readonly draft: Draft,
    host: Host,
    readonly scope: Scope,
    readonly root: string | undefined,
  ) {
    this.#folder = path.join(machineFolder(host), root ? `${scope}-${shortDigest(root)}` : scope);
    const lockFolder = { user: stateFolder(host), project: path.join(root ?? '', FOLDER_NAME), local: this.#folder }[
      scope
    ];
    this.lock = new Lock(draft, path.join(lockFolder, LOCK_NAME), scope !== 'project');
    this.ledger = new Ledger(
      draft,
      path.join(this.#folder, 'ledger.json'),
      { home: draft.realPath(host.home), root },
      this.lock.exists,
    );
  }

  /** The names in the lock, and those that it has dropped while we still own their entries. */
  names(): string[] {
    const written = this.ledger.pages().flatMap(({ name, receipts }) => (receipts ? [name] : []));
    return [...new Set([...this.lock.names(), ...written])].sort();
  }

  owns(name: string): boolean {
    return this.lock.get(name) !== undefined || this.ledger.get(name).receipts !== undefined;
  }

  reviewPath(name: string): string {
    return path.join(this.#folder, 'reviews', `${shortDigest(name)}.json`);
  }

  activeFolder(name: string): string {
    return path.join(this.#folder, 'active', shortDigest(name));
  }

  review(name: string): Review {
    return remember(this.#reviews, name, () => {
      const stored = readStored(
        this.draft,
        this.reviewPath(name),
        REVIEW_FORMAT,
        `${name} must then be tested and approved again`,
      );
      return { candidate: stored?.candidate, approval: stored?.approval, halted: stored?.halted } as Review;
    });
  }

  setReview(name: string, review: Review): void {
    this.#reviews.set(name, review);
    this.draft.write(this.reviewPath(name), () =>
      review.candidate || review.approval ? storedText(REVIEW_FORMAT, review) : undefined,
    );
  }
}

/** Names and roots are input, so they never become part of a path themselves. */
function shortDigest(text: string): string {
  return digestBytes(text).slice(0, 32);
}

export function isLimited(limit: Limit | undefined): boolean {
  return limit?.tools !== undefined || limit?.readOnly === true;
}
