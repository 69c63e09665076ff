// Agents kill their servers without warning, and a guard that died between a refresh and its saving would lose the
// login. So each refresh runs in a short process of its own, which outlives whoever asked for it.
import { spawn } from 'node:child_process';
import { Failure, onlyFailure } from '../model/errors.js';
import type { Problem } from '../model/results.js';
import type { Host } from '../system/host.js';
import type { RefreshJob, RefreshOutcome } from './refresh.js';
import { REFRESHER } from './refresher-flag.js';

type Answer = RefreshOutcome | Problem;

/** Does not keep this process alive. */
export async function refreshApart([node, launcher]: Host['self'], job: RefreshJob): Promise<RefreshOutcome> {
  const answer = await new Promise<Answer | undefined>((resolve) => {
    const child = spawn(node, [launcher, REFRESHER], {
      detached: true,
      windowsHide: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    child.on('message', (message) => resolve(message as Answer));
    child.on('error', () => resolve(undefined)).on('disconnect', () => resolve(undefined));
    child.unref();
    child.channel?.unref();
    // The job holds the key, so it is kept out of the arguments and the environment.
    if (child.connected) child.send(job);
  });
  // A guard runs for days, and by now an upgrade may have removed the files that it started from.
  if (!answer) return (await import('./refresh.js')).refresh(job);
  if (typeof answer === 'string' || 'reason' in answer) return answer;
  throw new Failure(answer.code as Failure['code'], answer.message, answer.hint);
}

export function runRefresher(): void {
  process.once('message', async (job: RefreshJob) => {
    const { refresh } = await import('./refresh.js');
    const answer: Answer = await refresh(job).catch((error) => {
      const { code, message, hint } = onlyFailure(error);
      return { code, message, hint };
    });
    if (process.connected) process.send?.(answer, () => process.exit());
  });
}
