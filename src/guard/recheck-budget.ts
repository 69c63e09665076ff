const IN_A_ROW = 5;
const SHORTEST_INTERVAL_MS = 250;
/** In a long burst of calls, listing takes at most this share of the time. */
const SHARE = 1 / 20;

/**
 * Limits how often a local server that announced no change is listed again. Calls at a model's pace each get a listing.
 * A listing costs more than a quick call, so a burst of calls gets only a few each second.
 */
export class RecheckBudget {
  #spentUntil = Number.NEGATIVE_INFINITY;

  get available(): boolean {
    return this.#spentUntil <= performance.now();
  }

  spend(tookMs: number): void {
    const savedSince = performance.now() - IN_A_ROW * SHORTEST_INTERVAL_MS;
    this.#spentUntil = Math.max(this.#spentUntil, savedSince) + Math.max(SHORTEST_INTERVAL_MS, tookMs / SHARE);
  }
}
