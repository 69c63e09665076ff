// A literal secret never enters the lock, and its only copy is never destroyed.
import type { Definition } from '../model/definition.js';
import { attempt, Failure, throwAll } from '../model/errors.js';
import { own } from '../model/json.js';
import { parseText, variableReference } from '../model/references.js';
import { inputFor, variableFor } from '../model/rules.js';
import { describeSecret, findSecrets, replaceSecrets, type Secret } from '../model/secrets.js';
import type { Host } from '../system/host.js';
import { resolveParts } from '../trust/launch.js';

export interface Moved {
  definition: Definition;
  /** For the keyring, by id. */
  secrets: Map<string, string>;
}

/** `found` is what the source says; `asked` is the same with the person's --env and --header applied. */
export function moveSecrets(
  host: Host,
  name: string,
  found: Definition,
  asked: Definition,
  options: { plain: string[]; toKeyring: boolean },
): Moved {
  const secrets = new Map<string, string>();
  const problems = findSecrets(found, options.plain).flatMap((secret) =>
    checkOverride(host, name, secret, found, asked, secrets),
  );

  const definition = replaceSecrets(
    asked,
    (secret) => {
      const movable = secret.keyPath[0] !== 'extras' && !secret.value.includes('${');
      if (movable && options.toKeyring) {
        let id = inputFor(secret);
        while ((secrets.get(id) ?? secret.value) !== secret.value) id += '-2';
        secrets.set(id, secret.value);
        return `\${input:${id}}`;
      }
      const variable = movable && variableHolding(host, name, secret, asked);
      if (variable) return variableReference(variable);
      problems.push(stillLiteral(name, secret, movable));
      return secret.value;
    },
    options.plain,
  );
  throwAll(problems);
  return { definition, secrets };
}

function variableHolding(host: Host, name: string, secret: Secret, definition: Definition): string | undefined {
  // In an argument, a reference to one of the server's own variables would be passed on unexpanded.
  const taken = secret.keyPath[0] === 'args' && definition.transport === 'stdio' ? Object.keys(definition.env) : [];
  const usual = variableFor(name, secret);
  // A short value may equal another variable's by chance.
  const names = secret.value.length < 8 ? [usual] : [usual, ...Object.keys(host.env).sort()];
  return names.find(
    (variable) => host.env[variable] === secret.value && /^[A-Za-z_]\w*$/.test(variable) && !taken.includes(variable),
  );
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

function stillLiteral(name: string, secret: Secret, movable: boolean): Failure {
  const ways = movable
    ? `Set ${variableFor(name, secret)} to that value and import again; or add --guard to move it into the OS keyring.`
    : 'Take it out of the entry by hand, then import again.';
  return new Failure(
    'LITERAL_SECRET',
    `${name} has a literal secret in its ${describeSecret(secret)}, which must not enter the lock.`,
    `${ways} If it is no secret, add --plain ${secret.name}.`,
    movable ? { literalSecret: secret.name } : {},
  );
}
