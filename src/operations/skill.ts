import path from 'node:path';
import { PROVIDER_IDS, type ProviderId } from '../model/definition.js';
import { Failure, throwAll } from '../model/errors.js';
import { redactText } from '../model/secrets.js';
import { inWords } from '../model/text.js';
import { PROVIDERS } from '../providers/index.js';
import { missingFolders } from '../system/writing.js';
import type { Change, Plan } from './plan.js';
import { type Copy, digestSkill, SKILL_NAME, SkillCopies, type SkillScope } from './skill-copies.js';
import { defaultTargets, type TargetOptions, unavailable } from './targets.js';
import type { Workspace } from './workspace.js';

export interface SkillOptions extends TargetOptions {
  scope: SkillScope;
  /** Overwrite or delete a copy of ours that was edited. Never one that is unmanaged. */
  force?: boolean;
}

/** Without `--agents`, it refreshes the copies that we wrote, or else starts with the default agents. */
export function installSkill({ scope, agents, force, allowUnavailable }: SkillOptions): Change {
  return {
    command: 'skill install',
    plan(ws, plan) {
      const skill = new SkillCopies(ws, scope);
      const written = agents === undefined ? skill.written() : [];
      const fallback = written.length > 0 ? [] : defaultTargets(ws, scope);
      const ids = agents === undefined ? fallback : skill.agents(agents);
      // A colleague may have committed this very text. It serves as it is, and stays theirs.
      const stale = [...written, ...skill.readBy(ids)].filter(
        ({ text }) => text === undefined || digestSkill(text) !== digestSkill(skill.shipped),
      );
      const served = ids.filter((id) => stale.some(({ readers, receipt }) => !receipt && readers.includes(id)));
      const absent = allowUnavailable ? [] : served.filter((id) => !ws.isInstalled(id));
      throwAll([
        ...stale.flatMap((copy) => conflictsOf(copy, force, 'overwrite')),
        ...(absent.length > 0 ? [unavailable(ws, absent, ids)] : []),
      ]);
      for (const copy of stale) {
        const made = missingFolders(copy.path);
        const folders = [...new Set([...(copy.receipt?.folders ?? []), ...made])].sort();
        skill.receipts.set(copy.path, {
          path: copy.path,
          digest: digestSkill(skill.shipped),
          root: skill.project?.root,
          folders,
        });
        planCopy(ws, plan, scope, copy, skill.shipped);
        noteReaders(ws, plan, copy, ids, 'will have');
      }
    },
  };
}

/** Without `--agents`, it removes every copy that we wrote at this scope. */
export function removeSkill({ scope, agents, force }: SkillOptions): Change {
  return {
    command: 'skill remove',
    plan(ws, plan) {
      const skill = new SkillCopies(ws, scope);
      const ids = agents === undefined ? undefined : skill.agents(agents);
      const written = ids ? [] : skill.written();
      // With nothing of ours to remove, someone else's copy is refused rather than passed over in silence.
      const copies = written.length > 0 ? written : skill.readBy(ids ?? PROVIDER_IDS);
      throwAll(copies.flatMap((copy) => conflictsOf(copy, force, 'delete')));
      plan.emptied = [];
      for (const copy of copies) {
        if (!copy.receipt) continue;
        skill.receipts.set(copy.path, undefined);
        plan.emptied.push(...copy.receipt.folders.toReversed());
        if (copy.state === 'absent') continue;
        planCopy(ws, plan, scope, copy, undefined);
        noteReaders(ws, plan, copy, ids ?? copy.readers, 'will lose');
      }
    },
  };
}

function conflictsOf({ path: file, state }: Copy, force: boolean | undefined, verb: string): Failure[] {
  if (state === 'unmanaged') {
    const hint = 'Leave its agents out of --agents, or delete it yourself.';
    return [new Failure('OWNERSHIP_CONFLICT', `${file} was not installed by agents-pack on this machine.`, hint)];
  }
  if (state !== 'drifted' || force) return [];
  return [new Failure('DRIFT', `${file} was edited after it was installed.`, `Keep it, or add --force to ${verb} it.`)];
}

function planCopy(ws: Workspace, plan: Plan, scope: SkillScope, copy: Copy, text: string | undefined): void {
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

function noteReaders(ws: Workspace, plan: Plan, copy: Copy, asked: readonly ProviderId[], effect: string): void {
  const others = copy.readers.filter((id) => !asked.includes(id) && ws.isInstalled(id));
  if (asked.length === 0 || others.length === 0) return;
  const titles = inWords(others.map((id) => PROVIDERS[id].title));
  plan.notes.add(`${path.join(copy.path, '..', '..')} is also read by ${titles}, which ${effect} the skill too.`);
}
