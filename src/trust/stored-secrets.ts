import type { Definition } from '../model/definition.js';
import { digest } from '../model/digest.js';
import { inputsIn } from '../model/references.js';
import type { KeptSecret } from '../state/ledger.js';
import type { Store } from '../state/store.js';

/** What a secret is entrusted to: a whole command line, or a URL's origin. */
export function bindingOf(definition: Definition): string {
  if (definition.transport === 'stdio') return digest([definition.command, ...definition.args]);
  return digest(/^\w+:\/\/[^/?#]*/.exec(definition.url)?.[0].toLowerCase() ?? definition.url);
}

export function usableSecret(store: Store, name: string, definition: Definition, id: string): KeptSecret | undefined {
  return store.ledger.get(name).secrets?.find((secret) => secret.id === id && secret.binding === bindingOf(definition));
}

export function missingSecrets(store: Store, name: string, definition: Definition): string[] {
  return inputsIn(definition).filter((id) => !usableSecret(store, name, definition, id));
}

/** The secrets that the definition refers to, but that were given for another command line or origin. */
export function staleSecrets(store: Store, name: string, definition: Definition): string[] {
  const kept = store.ledger.get(name).secrets ?? [];
  return missingSecrets(store, name, definition).filter((id) => kept.some((secret) => secret.id === id));
}
