import path from 'node:path';
import type { ProviderId } from '../../model/definition.js';
import { Failure } from '../../model/errors.js';
import type { RecordChange } from '../../model/results.js';
import { redactText } from '../../model/secrets.js';
import { inWords } from '../../model/text.js';
import { joinPlans, type Plan } from '../../planning/plan.js';
import { PROVIDERS } from '../../providers/index.js';
import type { TargetOptions } from '../../workspace/agents.js';
import type { Workspace } from '../../workspace/workspace.js';
import { type Copy, SKILL_NAME, type SkillScope } from './copies.js';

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

/** Writes `text` to every copy, or deletes them. `asked` are the agents that the person named, or got by default. */
export function planCopies(
  ws: Workspace,
  scope: SkillScope,
  copies: readonly Copy[],
  text: string | undefined,
  asked: readonly ProviderId[],
): Plan {
  const actionOn = ({ state }: Copy): RecordChange['action'] =>
    text === undefined ? 'remove' : state === 'absent' ? 'add' : 'update';
  const planCopy = (copy: Copy): Partial<Plan> => {
    ws.draft.write(copy.path, () => text, false);
    const before = copy.state === 'drifted' ? copy.text?.split('\n').map(redactText).join('\n') : copy.text;
    const action = actionOn(copy);
    // Every copy is the same text, so one diff of it is enough.
    const isShown = copy.state === 'drifted' || copy === copies.find((each) => actionOn(each) === action);
    const sides = isShown ? ({ of: 'text', before, after: text } as const) : undefined;
    return {
      records: [{ name: SKILL_NAME, scope, kind: 'skill', action, detail: copy.path, sides }],
      restart: copy.readers.filter((id) => PROVIDERS[id].needsRestart && ws.isInstalled(id)),
      notes: readerNotes(ws, copy, asked, text === undefined ? 'will lose' : 'will have'),
    };
  };
  return joinPlans(copies.map(planCopy));
}

function readerNotes(ws: Workspace, copy: Copy, asked: readonly ProviderId[], effect: string): string[] {
  const others = copy.readers.filter((id) => !asked.includes(id) && ws.isInstalled(id));
  if (asked.length === 0 || others.length === 0) return [];
  const titles = inWords(others.map((id) => PROVIDERS[id].title));
  return [`${path.join(copy.path, '..', '..')} is also read by ${titles}, which ${effect} the skill too.`];
}
