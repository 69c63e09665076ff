// Node fires a timer at once when its delay does not fit 32 bits.
export const LONGEST_DELAY_MS = 2 ** 31 - 1;

/** Returns the work's outcome, or that of `late` when time runs out first. Leaves no timer behind. */
export async function within<T>(ms: number, work: Promise<T>, late: () => T): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise((resolve) => {
    timer = setTimeout(resolve, Math.max(0, Math.min(ms, LONGEST_DELAY_MS)));
  });
  try {
    return await Promise.race([work, expiry.then(late)]);
  } finally {
    clearTimeout(timer);
  }
}

/** Waits for work whose outcome does not matter, but not for ever. */
export function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  return within(ms, work.then(ignore, ignore), ignore);
}

/** Stops waiting for the work when the signal aborts. */
export function unlessAborted<T>(signal: AbortSignal, work: Promise<T>, reason: () => Error): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(reason());
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function ignore(): void {}
