import { Failure } from '../model/errors.js';
import type { ChangeResult } from '../model/results.js';
import { applyChange, type Preview, previewChange } from '../planning/execute.js';
import type { Change } from '../planning/plan.js';
import { changeView, planView } from '../views/change.js';
import { cancelled, confirm } from './prompts.js';
import type { Terminal } from './terminal.js';
import { type Adjustment, offerWayOut } from './ways-out.js';

export interface Mode {
  dryRun?: boolean;
  yes?: boolean;
  question?: string;
  /** How things stand when a person says no. */
  ifDeclined?: string;
}

/** Previews, confirms and applies a change, as far as the mode and the terminal allow. Shows nothing of the result. */
export async function makeChange(
  terminal: Terminal,
  change: (adjustment: Adjustment) => Change,
  mode: Mode = {},
): Promise<ChangeResult> {
  const { host } = terminal;
  if (mode.dryRun) return (await previewChange(host, change({}))).result;
  if (mode.yes) return applyChange(host, change({}));

  const { chosen, result, needsConfirmation } = await previewAdjusting(terminal, change, {});
  if (needsConfirmation && !terminal.canAsk) {
    if (!terminal.json) terminal.draw('stdout', result, planView);
    throw new Failure(
      'CONFIRMATION_REQUIRED',
      'This needs confirmation. Nothing was changed.',
      'Run it again with --yes to apply it.',
      result,
    );
  }
  if (needsConfirmation) {
    terminal.draw('stderr', result, planView);
    if (!(await confirm(mode.question ?? 'Apply this?'))) throw cancelled(mode.ifDeclined);
  }
  const applied = await applyChange(host, chosen, result);
  if (!needsConfirmation) return applied;
  // The person has just read these.
  const records = applied.records.map((record) => ({ ...record, diff: undefined }));
  return { ...applied, records, skipped: [], notes: applied.notes.filter((note) => !result.notes.includes(note)) };
}

export async function runChange(
  terminal: Terminal,
  change: (adjustment: Adjustment) => Change,
  mode?: Mode,
): Promise<void> {
  terminal.result(await makeChange(terminal, change, mode), changeView);
}

async function previewAdjusting(
  terminal: Terminal,
  change: (adjustment: Adjustment) => Change,
  adjustment: Adjustment,
): Promise<Preview & { chosen: Change }> {
  const chosen = change(adjustment);
  try {
    return { chosen, ...(await previewChange(terminal.host, chosen)) };
  } catch (error) {
    const more = error instanceof Failure && terminal.canAsk && (await offerWayOut(terminal, error, adjustment));
    if (!more) throw error;
    return previewAdjusting(terminal, change, { ...adjustment, ...more });
  }
}
