import path from 'node:path';
import * as v from 'valibot';
import { rehome } from '../system/files.js';
import type { Host } from '../system/host.js';
import type { Draft } from '../transaction/draft.js';
import { machineFolder } from './store.js';
import { readStored, storedText } from './stored.js';

const ReceiptSchema = v.object({
  /** The real path. */
  path: v.string(),
  digest: v.string(),
  /** The project's, at project scope. */
  root: v.optional(v.string()),
  /** The folders that we made for it, outermost first. */
  folders: v.array(v.string()),
});
export type SkillReceipt = v.InferOutput<typeof ReceiptSchema>;

const FORMAT = { schema: v.object({ home: v.string(), receipts: v.array(ReceiptSchema) }), migrations: [] };

/** This machine's record of the copies of the skill that we wrote. */
export class SkillReceipts {
  readonly #path: string;
  readonly #home: string;
  #receipts: SkillReceipt[];

  constructor(
    private readonly draft: Draft,
    host: Host,
  ) {
    this.#path = path.join(machineFolder(host), 'skills.json');
    this.#home = draft.realPath(host.home);
    const stored = readStored(draft, this.#path, FORMAT, 'installed skills must then be removed by hand');
    const here = (file: string): string => draft.realPath(rehome(file, stored?.home ?? this.#home, this.#home));
    this.#receipts = (stored?.receipts ?? []).map(({ path: file, digest, root, folders }) => ({
      path: here(file),
      digest,
      root: root && here(root),
      folders: folders.map(here),
    }));
  }

  /** Those of one project, or of the user without a root. */
  under(root: string | undefined): SkillReceipt[] {
    return this.#receipts.filter((receipt) => receipt.root === root);
  }

  set(file: string, receipt: SkillReceipt | undefined): void {
    this.#receipts = [...this.#receipts.filter((each) => each.path !== file), ...(receipt ? [receipt] : [])];
    this.draft.write(this.#path, () =>
      this.#receipts.length > 0 ? storedText(FORMAT, { home: this.#home, receipts: this.#receipts }) : undefined,
    );
  }
}
