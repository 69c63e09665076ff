// A lock between processes that cannot go stale. A process has the turn while its marker is the only live one in a
// folder, so a dead holder delays nobody, and no lock is ever broken.
import { announce, type Marker, markersIn } from './presence.js';
import { removeFile } from './writing.js';

export interface TurnOptions {
  /** How long to wait for any one holder. */
  patienceMs: number;
  /** Returns what to throw after that. */
  tooLate(holder: Marker): Error;
  /** May throw, to give up. */
  whileWaiting?(): void;
  /** Clears up after a holder that died. */
  afterDeath?(marker: Marker): void;
}

export const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 30));

export function holderIn(folder: string): Marker | undefined {
  return markersIn(folder).find(({ alive }) => alive);
}

/** `work` is given the path of our marker. */
export async function withTurn<T>(
  folder: string,
  options: TurnOptions,
  work: (marker: string) => Promise<T>,
): Promise<T> {
  let waiting = { pid: 0, since: 0 };
  for (;;) {
    const holder = holderIn(folder);
    if (!holder) {
      const mine = announce(folder);
      try {
        const others = markersIn(folder).filter((marker) => marker.path !== mine.path);
        if (!others.some(({ alive }) => alive)) {
          for (const dead of others) {
            options.afterDeath?.(dead);
            removeFile(dead.path);
          }
          return await work(mine.path);
        }
      } finally {
        mine.withdraw();
      }
    } else if (holder.pid !== waiting.pid) {
      waiting = { pid: holder.pid, since: Date.now() };
    } else if (Date.now() - waiting.since > options.patienceMs) {
      throw options.tooLate(holder);
    }
    options.whileWaiting?.();
    await pause();
  }
}
