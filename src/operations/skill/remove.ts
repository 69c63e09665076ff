import { PROVIDER_IDS } from '../../model/definition.js';
import { throwAll } from '../../model/errors.js';
import type { Change } from '../../planning/plan.js';
import { SkillCopies } from './copies.js';
import type { SkillOptions } from './plan-copy.js';
import { conflictsOf, noteReaders, planCopy } from './plan-copy.js';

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
