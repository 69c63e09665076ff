import type { Failure } from '../model/errors.js';
import { inputsIn } from '../model/references.js';
import { usage } from '../model/rules.js';
import { inWords } from '../model/text.js';
import type { KeptSecret } from '../state/ledger.js';
import type { Store } from '../state/store.js';
import { bindingOf } from '../trust/stored-secrets.js';
import type { Managed } from '../workspace/lookup.js';
import type { Plan } from './plan.js';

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
export function noSuchSecret(name: string, ids: readonly string[]): Failure {
  const hint =
    ids.length > 0 ? `Name ${inWords(ids, 'or')}.` : "Refer to one first, as in --env 'TOKEN=${input:my-token}'.";
  return usage(`Say which secret of ${name} you mean, by an id that it refers to.`, hint);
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
