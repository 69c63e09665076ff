import path from 'node:path';
import type { ProviderId } from '../../model/definition.js';
import { Failure } from '../../model/errors.js';
import { redactText } from '../../model/secrets.js';
import { inWords } from '../../model/text.js';
import type { Plan } from '../../planning/plan.js';
import { PROVIDERS } from '../../providers/index.js';
import type { TargetOptions } from '../../workspace/agents.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Copy, SkillScope } from './copies.js';
import { SKILL_NAME } from './copies.js';

export interface SkillOptions extends TargetOptions {
  scope: SkillScope;
  /** Overwrite or delete a copy of ours that was edited. Never one that is unmanaged. */
  force?: boolean;
}

export function conflictsOf({ path: file, state }: Copy, force: boolean | undefined, verb: string): Failure[] {
  if (state === 'unmanaged') {
    const hint = 'Leave its agents out of --agents, or delete it yourself.';
    return [new Failure('OWNERSHIP_CONFLICT', `${file} was not installed by agents-pack on this machine.`, hint)];
  }
  if (state !== 'drifted' || force) return [];
  return [new Failure('DRIFT', `${file} was edited after it was installed.`, `Keep it, or add --force to ${verb} it.`)];
}

export function planCopy(ws: Workspace, plan: Plan, scope: SkillScope, copy: Copy, text: string | undefined): void {
  ws.draft.write(copy.path, () => text, false);
  const before = copy.state === 'drifted' ? copy.text?.split('\n').map(redactText).join('\n') : copy.text;
  const action = text === undefined ? 'remove' : copy.state === 'absent' ? 'add' : 'update';
  // Every copy is the same text, so one diff of it is enough.
  const shown = plan.records.some((record) => record.action === action) && copy.state !== 'drifted';
  const sides = shown ? undefined : (): [string | undefined, string | undefined] => [before, text];
  plan.records.push({ name: SKILL_NAME, scope, kind: 'skill', action, detail: copy.path, sides });
  plan.needsConfirmation = true;
  for (const id of copy.readers) if (PROVIDERS[id].needsRestart && ws.isInstalled(id)) plan.restart.add(id);
}

export function noteReaders(ws: Workspace, plan: Plan, copy: Copy, asked: readonly ProviderId[], effect: string): void {
  const others = copy.readers.filter((id) => !asked.includes(id) && ws.isInstalled(id));
  if (asked.length === 0 || others.length === 0) return;
  const titles = inWords(others.map((id) => PROVIDERS[id].title));
  plan.notes.add(`${path.join(copy.path, '..', '..')} is also read by ${titles}, which ${effect} the skill too.`);
}
