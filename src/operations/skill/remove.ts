import { PROVIDER_IDS } from '../../model/definition.js';
import { throwAll } from '../../model/errors.js';
import { type Change, joinPlans } from '../../planning/plan.js';
import { SkillCopies } from './copies.js';
import { conflictsOf, planCopies, type SkillOptions } from './plan-copy.js';

/** Without `--agents`, it removes every copy that we wrote at this scope. */
export function removeSkill({ scope, agents, force }: SkillOptions): Change {
  return {
    command: 'skill remove',
    plan(ws) {
      const skill = new SkillCopies(ws, scope);
      const ids = agents === undefined ? undefined : skill.agents(agents);
      const written = ids ? [] : skill.written();
      // With nothing of ours to remove, someone else's copy is refused rather than passed over in silence.
      const copies = written.length > 0 ? written : skill.readBy(ids ?? PROVIDER_IDS);
      throwAll(copies.flatMap((copy) => conflictsOf(copy, force, 'delete')));
      const ours = copies.filter(({ receipt }) => receipt);
      for (const copy of ours) skill.receipts.set(copy.path, undefined);
      const present = ours.filter(({ state }) => state !== 'absent');
      const emptied = ours.flatMap(({ receipt }) => receipt?.folders.toReversed() ?? []);
      return joinPlans([planCopies(ws, scope, present, undefined, ids ?? []), { emptied }]);
    },
  };
}
