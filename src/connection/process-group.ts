import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import path from 'node:path';
import type { LocalLaunch } from './launch.js';
import { atMost, ignore } from './waiting.js';

const GRACE_SECONDS = 1;

// Kills the group when its input closes, which happens however we exit.
// A shell costs a hundredth of what a second Node would.
const WATCHDOG = `read _; kill -s TERM -- "-$0" && sleep ${GRACE_SECONDS} && kill -s KILL -- "-$0"`;

/** A program, and whatever it starts. */
export interface ProcessGroup {
  leader: ChildProcessWithoutNullStreams;
  /** Asks every process to exit, then kills those that remain. */
  stop(): Promise<void>;
}

export async function startGroup(program: string, launch: LocalLaunch): Promise<ProcessGroup> {
  return process.platform === 'win32' ? startOnWindows(program, launch) : startOnPosix(program, launch);
}

async function startOnPosix(program: string, { args, env, cwd }: LocalLaunch): Promise<ProcessGroup> {
  const leader = spawn(program, args, { env, cwd, detached: true });
  const { pid } = leader;
  if (pid === undefined) throw await eventOf(leader, 'error');
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, String(pid)], {
    env: { PATH: '/usr/bin:/bin' },
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  }).on('error', ignore);
  const [closed, exited] = [eventOf(leader, 'close'), eventOf(leader, 'exit')];
  const watchdogClosed = eventOf(watchdog, 'close');
  const stop = async (): Promise<void> => {
    leader.stdin.end();
    signalGroup(pid, 'SIGTERM');
    await atMost(GRACE_SECONDS * 1000, closed);
    signalGroup(pid, 'SIGKILL');
    watchdog.kill('SIGKILL');
    await atMost(GRACE_SECONDS * 1000, Promise.all([exited, watchdogClosed]));
  };
  return { leader, stop };
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch {
    // No member is left.
  }
}

/** Needs no watchdog for the leader: Node puts its children in a job that ends with it. */
async function startOnWindows(program: string, { args, env, cwd }: LocalLaunch): Promise<ProcessGroup> {
  // `npx` is a .cmd shim, which only cmd.exe can run. execa knows how to quote the arguments for it.
  const { execa } = await import('execa');
  const leader = execa(program, args, { env, cwd, extendEnv: false, buffer: false, reject: false });
  const stop = async (): Promise<void> => {
    // After the leader's exit its id may belong to another process.
    if (leader.pid === undefined || leader.exitCode !== null) return;
    const taskkill = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    await execa(taskkill, ['/pid', String(leader.pid), '/t', '/f'], { reject: false });
  };
  return { leader: leader as unknown as ChildProcessWithoutNullStreams, stop };
}

function eventOf(child: ChildProcess, name: 'close' | 'exit' | 'error'): Promise<unknown> {
  return new Promise((resolve) => child.once(name, resolve));
}
