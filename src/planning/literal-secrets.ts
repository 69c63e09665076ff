// Puts references in the places of literal secrets. Pure.

import type { Definition } from '../model/definition.js';
import { inputsIn, variableReference } from '../model/references.js';
import { inputFor, variableFor } from '../model/secret-names.js';
import { isMovable, replaceSecrets, type Secret } from '../model/secrets.js';
import type { Host } from '../system/host.js';

/** Files a value under its usual name, with a number after it where that name means something else. */
function claim(
  values: Map<string, string>,
  value: string,
  usual: string,
  separator: string,
  isFree: (name: string) => boolean,
): string {
  let name = usual;
  for (let count = 2; (values.get(name) ?? value) !== value || !isFree(name); count++)
    name = `${usual}${separator}${count}`;
  values.set(name, value);
  return name;
}

export function moveToKeyring(
  typed: Definition,
  plain: readonly string[],
): { definition: Definition; secrets: [id: string, value: string][] } {
  const secrets = new Map<string, string>();
  const isFree = (id: string): boolean => !inputsIn(typed).includes(id);
  const refer = (secret: Secret): string =>
    isMovable(secret) ? `\${input:${claim(secrets, secret.value, inputFor(secret), '-', isFree)}}` : secret.value;
  return { definition: replaceSecrets(typed, refer, plain), secrets: [...secrets] };
}

/** The variable that holds this very secret, if one does. */
export function variableHolding(
  env: Host['env'],
  name: string,
  secret: Pick<Secret, 'title' | 'value' | 'keyPath' | 'isPart'>,
  definition?: Definition,
): string | undefined {
  // In an argument, a reference to one of the server's own variables would be passed on unexpanded.
  const taken = secret.keyPath[0] === 'args' && definition?.transport === 'stdio' ? Object.keys(definition.env) : [];
  // A variable's own name means all of its value.
  if (secret.keyPath[0] === 'env' && secret.isPart) taken.push(secret.keyPath[1] ?? '');
  const usual = variableFor(name, secret);
  // A short value may equal another variable's by chance.
  const names = secret.value.length < 8 ? [usual] : [usual, ...Object.keys(env).sort()];
  return names.find(
    (variable) => env[variable] === secret.value && /^[A-Za-z_]\w*$/.test(variable) && !taken.includes(variable),
  );
}

/** A definition or an entry with a variable in each secret's place. `secrets` maps those variables to the values. */
export function moveToVariables<T>(
  name: string,
  value: T,
  plain: readonly string[],
  env: Host['env'] = {},
): { value: T; secrets: Map<string, string> } {
  const secrets = new Map<string, string>();
  const refer = (secret: Secret): string => {
    const isFree = (variable: string): boolean => !JSON.stringify(value).includes(variableReference(variable));
    return variableReference(
      claim(secrets, secret.value, variableHolding(env, name, secret) ?? variableFor(name, secret), '_', isFree),
    );
  };
  return { value: replaceSecrets(value, refer, plain), secrets };
}
