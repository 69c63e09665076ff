import type { Scope } from '../model/definition.js';
import { Failure } from '../model/errors.js';
import { same } from '../model/json.js';
import type { HistoryResult } from '../model/results.js';
import { commandFor } from '../model/steps.js';
import type { Change as Recorded, ServerChange } from '../state/history.js';
import { fromLocked, toLocked } from '../state/lock.js';
import { hasConsent } from '../state/trust.js';
import type { Intent } from './intent.js';
import type { Change, Plan } from './plan.js';
import { planIntents } from './planner.js';
import { remainingSteps } from './standing.js';
import type { Workspace } from './workspace.js';

function recent(ws: Workspace, only: Scope | undefined): Recorded[] {
  const scopes = ws.scopes(only);
  return ws
    .history()
    .recent(({ root, servers }) =>
      servers.every(({ scope }) => scopes.includes(scope) && (scope === 'user' || ws.rootOf(scope) === root)),
    );
}

export function history(ws: Workspace, only?: Scope): HistoryResult {
  const describe = ({ name, scope, before, after }: ServerChange) =>
    ({ name, scope, action: before ? (after ? 'update' : 'remove') : 'add' }) as const;
  return {
    changes: recent(ws, only).map(({ at, command, servers }) => ({ at, command, servers: servers.map(describe) })),
  };
}

/** Reverses the last change and takes it off the history, so that the next undo goes further back. */
export function undo(options: { scope?: Scope; allowUnavailable?: boolean }): Change {
  return {
    command: 'undo',
    plan(ws, plan) {
      const [last] = recent(ws, options.scope);
      if (!last) {
        plan.notes.add('There is nothing to undo.');
        return;
      }
      plan.notes.add(`This undoes "${last.command}" of ${last.at}.`);
      const intents = last.servers.map((change) => ({
        ...reversal(ws, plan, change),
        allowUnavailable: options.allowUnavailable,
      }));
      planIntents(ws, plan, intents);
      for (const intent of intents)
        if (intent.server?.enabled === false) plan.next.push(...remainingSteps(ws, intent, intent.server));
      plan.servers.length = 0;
      plan.needsConfirmation = true;
      ws.history().remove(last);
    },
  };
}

function reversal(ws: Workspace, plan: Plan, { name, scope, before, after, adopted = [] }: ServerChange): Intent {
  const store = ws.store(scope);
  const current = store.lock.get(name);
  const subject = { name, scope };
  // A server that an earlier undo left off, for want of consent, is still the same server.
  const comparable = (locked: ServerChange['after']): unknown => locked && { ...locked, enabled: undefined };
  if (!same(comparable(current && toLocked(current)), comparable(after))) {
    throw new Failure(
      'DRIFT',
      `${name} in ${store.lock.path} was changed by something else since.`,
      `See how it stands, and change it from there: ${commandFor('status', subject)}`,
    );
  }
  if (adopted.length > 0 && after?.route === 'guarded' && before?.route !== 'guarded') {
    throw new Failure(
      'UNSUPPORTED',
      `The import of ${name} put the guard in its entry's place, and may have moved its only secret, so there is no entry to hand back.`,
      `Take it off the guard with "${commandFor('update', subject, '--direct')}", or drop it with "${commandFor('remove', subject)}".`,
    );
  }
  let server = before && fromLocked(before);
  if (
    server?.enabled &&
    scope === 'project' &&
    !hasConsent(store, name, server) &&
    !(current?.enabled && adopted.length > 0 && same(server.definition, current.definition))
  ) {
    server = { ...server, enabled: false };
    plan.notes.add(`${name} comes back off: an undo never restores consent.`);
  }
  return { name, scope, server, release: adopted, forget: !server };
}
