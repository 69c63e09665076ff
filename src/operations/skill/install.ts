import { throwAll } from '../../model/errors.js';
import type { Change } from '../../planning/plan.js';
import { missingFolders } from '../../system/writing.js';
import { defaultTargets, unavailable } from '../../workspace/agents.js';
import { digestSkill, SkillCopies } from './copies.js';
import { conflictsOf, planCopies, type SkillOptions } from './plan-copy.js';

/** Without `--agents`, it refreshes the copies that we wrote, or else starts with the default agents. */
export function installSkill({ scope, agents, force, allowUnavailable }: SkillOptions): Change {
  return {
    command: 'skill install',
    plan(ws) {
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
      }
      return planCopies(ws, scope, stale, skill.shipped, ids);
    },
  };
}
