// A literal secret never enters the lock, and its only copy is never destroyed.

import type { Definition } from '../../model/definition.js';
import { attempt, Failure, throwAll } from '../../model/errors.js';
import { own } from '../../model/json.js';
import { parseText, variableReference } from '../../model/references.js';
import { secretDetails, variableFor } from '../../model/rules.js';
import { describeSecret, findSecrets, replaceSecrets, type Secret } from '../../model/secrets.js';
import { isMovable, variableHolding } from '../../planning/literal-secrets.js';
import type { Host } from '../../system/host.js';
import { resolveParts } from '../../trust/launch.js';

/**
 * Replaces the literal secrets of an imported entry with references to the same values, but for those that `stays` accepts.
 * `found` is what the entry says; `asked` is the same with the person's --env and --header applied.
 */
export function referToSecrets(
  host: Host,
  name: string,
  { found, asked }: { found: Definition; asked: Definition },
  plain: readonly string[],
  stays: (secret: Secret) => boolean,
): { definition: Definition; secrets: Map<string, string> } {
  const secrets = new Map<string, string>();
  const problems = findSecrets(found, plain).flatMap((secret) =>
    checkOverride(host, name, secret, found, asked, secrets),
  );
  const replace = (secret: Secret): string => {
    if (stays(secret)) return secret.value;
    const variable = isMovable(secret) && variableHolding(host.env, name, secret, asked);
    if (variable) return variableReference(variable);
    problems.push(stillLiteral(name, secret));
    return secret.value;
  };
  const definition = replaceSecrets(asked, replace, plain);
  throwAll(problems);
  return { definition, secrets };
}

/** A flag that replaces a secret must give the very same value, or name the keyring entry that it should move to. */
function checkOverride(
  host: Host,
  name: string,
  secret: Secret,
  found: Definition,
  asked: Definition,
  secrets: Map<string, string>,
): Failure[] {
  const [field, key = ''] = secret.keyPath;
  const valueIn = (definition: Definition): string | undefined => {
    if (definition.transport === 'stdio') return own(definition.env, key);
    return Object.entries(definition.headers).find(([header]) => header.toLowerCase() === key.toLowerCase())?.[1];
  };
  const [before = '', after = ''] = [valueIn(found), valueIn(asked)];
  if ((field !== 'env' && field !== 'headers') || before === after) return [];
  const parts = parseText(after);
  const input = parts.find((part) => typeof part !== 'string' && part.kind === 'input');
  if (input) secrets.set(input.id, after === input.source ? before : secret.value);
  if (attempt(() => resolveParts(parts, { host, name, folder: host.home, inputs: secrets })) === before) return [];
  return [
    new Failure(
      'LITERAL_SECRET',
      `The new value for the ${describeSecret(secret)} of ${name} does not resolve to the secret that stands there now, which would be lost.`,
      'Set what it refers to to that same value, then import again.',
    ),
  ];
}

function stillLiteral(name: string, secret: Secret): Failure {
  const movable = isMovable(secret);
  const ways = movable
    ? `Set ${variableFor(name, secret)} to that value and import again; or add --guard to move it into the OS keyring.`
    : 'Take it out of the entry by hand, then import again.';
  return new Failure(
    'LITERAL_SECRET',
    `${name} ${secret.certainty === 'unsure' ? 'may have' : 'has'} a literal secret in its ${describeSecret(secret)}, which must not enter the lock.`,
    `${ways} If it is no secret, add --plain ${secret.name}.`,
    movable ? secretDetails(secret) : {},
  );
}
