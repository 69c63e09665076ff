import type { Scope } from '../model/definition.js';
import type { Failure } from '../model/errors.js';
import { inputsIn } from '../model/references.js';
import type { SecretsResult } from '../model/results.js';
import { usage } from '../model/rules.js';
import { inWords } from '../model/text.js';
import type { KeptSecret } from '../state/ledger.js';
import type { Store } from '../state/store.js';
import { bindingOf, usableSecret } from '../state/trust.js';
import { allManaged, findToChange, findToRead, type Managed, type Query } from './lookup.js';
import type { Change, Plan } from './plan.js';
import { remainingSteps, serverState } from './standing.js';
import type { Workspace } from './workspace.js';

/** Each value goes under a new account, so that a rollback finds the old one untouched. */
export function keepSecrets(
  plan: Plan,
  { name, scope, store, server }: Managed,
  values: ReadonlyMap<string, string>,
): void {
  const ids = inputsIn(server.definition);
  for (const [id, value] of values) {
    if (!ids.includes(id)) throw noSuchSecret(name, ids);
    const kept = store.ledger.get(name).secrets ?? [];
    const old = kept.find((secret) => secret.id === id);
    const account = `${scope}/${name}/${id}/${crypto.randomUUID()}`;
    plan.secrets.added.set(account, value);
    if (old) plan.secrets.dropped.push(old.account);
    store.ledger.update(name, {
      secrets: [...kept.filter((secret) => secret !== old), { id, account, binding: bindingOf(server.definition) }],
    });
    plan.records.push({ name, scope, kind: 'secret', action: old ? 'update' : 'add', detail: id });
  }
}

/** The id is not repeated: it may be the secret itself, given in the wrong place. */
function noSuchSecret(name: string, ids: readonly string[]): Failure {
  const hint =
    ids.length > 0 ? `Name ${inWords(ids, 'or')}.` : "Refer to one first, as in --env 'TOKEN=${input:my-token}'.";
  return usage(`Say which secret of ${name} you mean, by an id that it refers to.`, hint);
}

/** The secret that a person means: the one named, or the server's only one. */
export function secretIdOf(ws: Workspace, query: Query, asked: string | undefined): string {
  const ids = secretsOf(findToChange(ws, query)).map(({ id }) => id);
  const id = asked ?? (ids.length === 1 ? ids[0] : undefined);
  if (id === undefined || !ids.includes(id)) throw noSuchSecret(query.name, ids);
  return id;
}

export function dropSecrets(plan: Plan, store: Store, name: string, drops: (secret: KeptSecret) => boolean): void {
  for (const secret of store.ledger.get(name).secrets?.filter(drops) ?? []) {
    store.ledger.update(name, { secrets: store.ledger.get(name).secrets?.filter((each) => each !== secret) });
    plan.secrets.dropped.push(secret.account);
    plan.notes.add(`The secret ${secret.id} of ${name} goes from the keyring for good. Undo cannot bring it back.`);
    plan.records.push({ name, scope: store.scope, kind: 'secret', action: 'remove', detail: secret.id });
    plan.needsConfirmation = true;
  }
}

function secretChange(command: string, query: Query, edit: (plan: Plan, managed: Managed) => void): Change {
  return {
    command: `secret ${command} ${query.name}`,
    plan(ws, plan) {
      const managed = findToChange(ws, query);
      edit(plan, managed);
      plan.state = serverState(ws, managed, managed.server);
      plan.next.push(...remainingSteps(ws, managed, managed.server));
    },
  };
}

export function setSecrets(query: Query, values: ReadonlyMap<string, string>): Change {
  return secretChange('set', query, (plan, managed) => keepSecrets(plan, managed, values));
}

export function removeSecret(query: Query, id: string): Change {
  return secretChange('remove', query, (plan, { store, name }) =>
    dropSecrets(plan, store, name, (secret) => secret.id === id),
  );
}

/** From our own records: the keyring is not opened. */
export function listSecrets(ws: Workspace, { name, scope }: { name?: string; scope?: Scope }): SecretsResult {
  const servers = name === undefined ? allManaged(ws, scope) : [findToRead(ws, { name, scope })];
  return { secrets: servers.flatMap(secretsOf) };
}

function secretsOf({ name, scope, store, server: { definition } }: Managed): SecretsResult['secrets'] {
  const used = inputsIn(definition);
  const kept = (store.ledger.get(name).secrets ?? []).map(({ id }) => id);
  return [...new Set([...used, ...kept])].map((id) => {
    if (!used.includes(id)) return { name, scope, id, state: 'unused' };
    if (!kept.includes(id)) return { name, scope, id, state: 'missing' };
    return { name, scope, id, state: usableSecret(store, name, definition, id) ? 'set' : 'stale' };
  });
}
