import type { Scope, Server } from '../../model/definition.js';
import { Failure } from '../../model/errors.js';
import { same } from '../../model/json.js';
import { REDACTED } from '../../model/secrets.js';
import type { Intent } from '../../planning/intent.js';
import { planOffHere } from '../../planning/override.js';
import type { Change, Plan } from '../../planning/plan.js';
import { planIntents } from '../../planning/planner.js';
import type { ServerChange } from '../../state/history.js';
import { fromLocked, toLocked } from '../../state/lock.js';
import { hasConsent } from '../../trust/consent.js';
import { remainingSteps } from '../../trust/readiness.js';
import { recentChanges } from '../../workspace/history.js';
import type { Workspace } from '../../workspace/workspace.js';

/** Reverses the last change and takes it off the history, so that the next undo goes further back. */
export function undo(options: { scope?: Scope; skip?: boolean; allowUnavailable?: boolean }): Change {
  return {
    command: 'undo',
    plan(ws, plan) {
      const [last] = recentChanges(ws, options.scope);
      if (!last) {
        plan.notes.add('There is nothing to undo.');
        return;
      }
      ws.history().remove(last);
      plan.needsConfirmation = true;
      plan.notes.add(
        `This ${options.skip ? 'forgets, and leaves in force,' : 'undoes'} "${last.command}" of ${last.at}.`,
      );
      if (options.skip) {
        for (const { name, scope } of last.servers) {
          plan.records.push({ name, scope, kind: 'history', action: 'remove', detail: last.command });
        }
        return;
      }
      for (const { name, offHere } of last.servers) {
        if (offHere !== undefined) planOffHere(ws, plan, name, !offHere);
      }
      const changes = last.servers.filter(({ offHere }) => offHere === undefined);
      const intents = changes.map((change) => ({
        ...reversal(ws, plan, change),
        allowUnavailable: options.allowUnavailable,
      }));
      planIntents(ws, plan, intents);
      for (const intent of intents) {
        if (intent.server?.enabled === false) plan.next.push(...remainingSteps(ws, intent, intent.server));
      }
      // An undo is itself no change to be undone.
      plan.servers.length = 0;
    },
  };
}

function reversal(ws: Workspace, plan: Plan, change: ServerChange): Intent {
  const { name, scope, before, adopted = [] } = change;
  const store = ws.store(scope);
  const current = store.lock.get(name);
  checkReversible(change, current);
  const server = before && fromLocked(before);
  const intent = { name, scope, server, release: adopted, forget: !server };
  const writesAnew =
    server?.enabled && !(current?.enabled && adopted.length > 0 && same(server.definition, current.definition));
  if (!writesAnew || scope !== 'project' || hasConsent(store, name, server)) return intent;
  plan.notes.add(`${name} comes back off: an undo never restores consent.`);
  return { ...intent, server: { ...server, enabled: false } };
}

function checkReversible({ name, before, after, adopted = [] }: ServerChange, current: Server | undefined): void {
  const hint = 'To leave that change in force and reach the one before it: agents-pack mcp undo --skip';
  // A server that an earlier undo left off, for want of consent, is still the same server.
  const comparable = (locked: ServerChange['after']): unknown => locked && { ...locked, enabled: undefined };
  if (!same(comparable(current && toLocked(current)), comparable(after))) {
    throw new Failure('DRIFT', `Something else has changed ${name} in the lock since then.`, hint);
  }
  if (adopted.length > 0 && after?.route === 'guarded' && before?.route !== 'guarded') {
    throw new Failure(
      'UNSUPPORTED',
      `The import of ${name} put the guard in its entry's place, so there is no entry to hand back.`,
      hint,
    );
  }
  if (before && JSON.stringify(before).includes(REDACTED)) {
    throw new Failure('UNSUPPORTED', `${name} held a literal credential before, which the history did not keep.`, hint);
  }
}
