import { Failure } from '../../model/errors.js';
import { commandFor, type Subject } from '../../model/steps.js';
import { type ChoiceOptions, choicesOf } from '../../planning/choices.js';
import { joinPlans, type Plan } from '../../planning/plan.js';
import { planOrders } from '../../planning/planner.js';
import { type FoundEntry, providersOf } from '../../workspace/found-entries.js';
import { lastKnownServer } from '../../workspace/history.js';
import type { Workspace } from '../../workspace/workspace.js';

/** The guard's entries say nothing of their server, so one that its lock has lost comes back from the history. */
export function planRecovery(
  ws: Workspace,
  subject: Subject,
  orphans: readonly FoundEntry[],
  options: ChoiceOptions,
): Plan {
  const { name, scope } = subject;
  const server = lastKnownServer(ws, subject);
  if (server?.route !== 'guarded') {
    throw new Failure(
      'UNSUPPORTED',
      `${name} starts the guard, but neither the lock nor the history says for which server.`,
      `Restore the lock from a backup; or take its entries out, and then add it again: ${commandFor('remove', subject, '--force')}`,
    );
  }
  const { agents = [] } = choicesOf(ws, scope, options);
  const sharing = ws
    .sections(scope, server.targets)
    .filter(({ key }) => orphans.some(({ section }) => section.key === key));
  const from = [...providersOf(orphans), ...sharing.map(({ provider }) => provider.id)];
  const plan = planOrders(ws, [
    {
      name,
      scope,
      request: { kind: 'recover', server, agents: [...from, ...agents] },
      handling: { adopt: from, allowUnavailable: options.allowUnavailable },
    },
  ]);
  return joinPlans([
    { ...plan, state: undefined },
    { notes: [`The lock had lost ${name}, which is restored from the history.`] },
  ]);
}
