import { systemCode } from '../model/errors.js';
import type { Host } from './host.js';

export type Outcome = { kind: 'exited'; code: number } | { kind: 'timed-out' } | { kind: 'not-started' };

/** Runs a program with its output discarded, and ends whatever it started. */
export async function runQuietly(
  host: Host,
  [program = '', ...args]: readonly string[],
  { cwd, timeoutMs, signal }: { cwd: string; timeoutMs: number; signal?: AbortSignal },
): Promise<Outcome> {
  const { execa } = await import('execa');
  const ownGroup = host.platform !== 'win32';
  const child = execa(program, args, {
    cwd,
    env: host.env,
    extendEnv: false,
    stdio: 'ignore',
    detached: ownGroup,
    timeout: timeoutMs,
    killSignal: 'SIGKILL',
    cancelSignal: signal,
    reject: false,
  });
  const result = await child;
  try {
    if (ownGroup && child.pid) process.kill(-child.pid, 'SIGKILL');
  } catch (error) {
    // The group is empty when the program left nothing behind.
    if (!systemCode(error)) throw error;
  }
  if (result.timedOut) return { kind: 'timed-out' };
  return child.pid ? { kind: 'exited', code: result.exitCode ?? 1 } : { kind: 'not-started' };
}

/** Runs a program on the person's terminal, and gives its exit code. */
export async function runOnTerminal(host: Host, [program = '', ...args]: readonly string[]): Promise<number> {
  const { execa } = await import('execa');
  const result = await execa(program, args, {
    cwd: host.cwd,
    env: host.env,
    extendEnv: false,
    stdio: 'inherit',
    reject: false,
  });
  return result.exitCode ?? 1;
}

/** Turns the signals that would end this process into an abort of `work`, which then ends in good order. */
export async function withSignals<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  for (const name of signals) process.on(name, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of signals) process.off(name, abort);
  }
}
