// How one server stands in each agent, as `status` shows it.

import type { ProviderId, Route } from '../model/definition.js';
import { Failure } from '../model/errors.js';
import type { Cell, Step } from '../model/results.js';
import { argvFor, type Subject, step } from '../model/steps.js';
import { differingFields, inspect, sectionsToInspect } from './inspect.js';
import { isTurnedOff } from './render.js';
import { type ConfigSection, entryAt } from './section.js';
import type { Workspace } from './workspace.js';

export function cellsOf(
  ws: Workspace,
  { name, scope }: Subject,
  ids: readonly ProviderId[],
  filesOnly = false,
): [ProviderId, Cell][] {
  return ws.sections(scope, ids).map((section) => [section.provider.id, cellOf(ws, section, name, filesOnly)]);
}

function cellOf(ws: Workspace, section: ConfigSection, name: string, filesOnly: boolean): Cell {
  const { provider, scope, path, file } = section;
  const found = inspect(ws, section, name);
  const target = ws.store(scope).lock.get(name)?.targets.includes(provider.id) ?? false;
  const cell: Cell = { state: found.state, path, target };
  if (found.state === 'drifted' || found.state === 'outdated') cell.differences = differingFields(found);
  const problem = [file, found.wanted].find((each) => each instanceof Failure);
  if (problem) cell.detail = problem.message;
  else if (target && isTurnedOff(found.actual)) cell.detail = "Its entry has the agent's own switch set to off.";

  // The provider's folder has moved, and our entry is still in the old one.
  const left = sectionsToInspect(ws, { name, scope }, []).find(
    (old) => old.provider === provider && old.key !== section.key && entryAt(old, name) !== undefined,
  );
  if (left) {
    cell.detail ??= `An entry that we wrote is still in ${left.path}.`;
    if (found.state === 'clean' || found.state === 'absent') cell.state = 'outdated';
  }
  if (found.actual !== undefined) {
    const narrower = ws.scopes().slice(0, ws.scopes().indexOf(scope));
    cell.hiddenBy = narrower.find((each) =>
      ws.sections(each, [provider.id]).some((other) => entryAt(other, name) !== undefined),
    );
  }
  return target && !filesOnly && !ws.isInstalled(provider.id) && cell.state !== 'unavailable'
    ? { ...cell, state: 'unavailable', config: cell.state }
    : cell;
}

export function repairSteps(subject: Subject, cells: readonly (readonly [ProviderId, Cell])[], route?: Route): Step[] {
  const [drifted, cell] = cells.find(([, { state, config = state }]) => config === 'drifted') ?? [];
  if (drifted) {
    // Of an edit to the guard's entry, an import can keep only the agent's own settings.
    const changesGuard =
      route === 'guarded' && cell?.differences?.some((field) => /^(?:command|args|env|environment)\b/.test(field));
    return [
      step(argvFor('sync', subject, '--force'), 'Restore ours', true),
      ...(changesGuard ? [] : [step(argvFor('import', subject, '--from', drifted), 'Or keep theirs', true)]),
    ];
  }
  const behind = cells.some(([, { state }]) => state === 'missing' || state === 'outdated');
  return behind ? [step(argvFor('sync', subject), 'Make the agents match the lock', false)] : [];
}
