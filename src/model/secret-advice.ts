// What we say about a literal secret: which value it is, and what can stand in its place.
import type { Definition } from './definition.js';
import { type ErrorCode, Failure } from './errors.js';
import { variableReference } from './references.js';
import { variableFor } from './secret-names.js';
import { describeSecret, isMovable, REDACTED, redact, type Secret } from './secrets.js';
import { oneLine, shellLine } from './text.js';

/** What a terminal needs, to ask about a secret and not just refuse it. */
export interface SecretQuestion {
  secret: Secret;
  statement: string;
  fitsKeyring: boolean;
  /** The next step for a person who does not use the keyring. */
  withoutKeyring: string;
}

/** A symbol, so that the question travels with a failure's details and stays out of the JSON. */
const QUESTION = Symbol('question');

export function questionIn({ details }: Failure): SecretQuestion | undefined {
  return (details as { [QUESTION]?: SecretQuestion })[QUESTION];
}

export interface Refusal {
  code: ErrorCode;
  statement: string;
  /** How a variable takes its place, and how the keyring does. Neither is said where it would not work. */
  byVariable: string;
  byKeyring: string;
  /** What the command could do if a person said so: nothing, take a `--plain`, or also use the keyring. */
  offers: 'nothing' | 'plain' | 'keyring';
}

export function refusal(server: string, secret: Secret, parts: Refusal): Failure {
  const { code, statement, byVariable, byKeyring, offers } = parts;
  const movable = isMovable(secret);
  const way = movable ? byVariable : byHand(server, secret);
  const plain = `If it is no secret, add --plain ${secret.name}.`;
  const question: SecretQuestion = {
    secret,
    statement,
    fitsKeyring: movable && offers === 'keyring',
    withoutKeyring: `${way} ${plain}`,
  };
  return new Failure(code, statement, movable ? `${way} ${byKeyring} ${plain}` : question.withoutKeyring, {
    literalSecret: secret.name,
    unsure: secret.certainty === 'unsure' || undefined,
    [QUESTION]: offers === 'nothing' ? undefined : question,
  });
}

/** For a secret that neither our references nor the keyring can replace. */
export function byHand(server: string, secret: Secret): string {
  const [field, agent, setting] = secret.keyPath;
  if (field !== 'extras') return 'Take it out by hand, so that only a reference with no default stands there.';
  const variable = variableFor(server, secret);
  // An agent's own settings are written as they stand. Only these are known to expand a variable.
  return agent === 'cursor' && setting === 'auth'
    ? `Write \${env:${variable}} in its place, which is Cursor's own spelling, and set ${variable} to the secret.`
    : `Take it out by hand: that setting goes to ${agent} as it stands, with no reference filled in.`;
}

export function hasOrMayHave(secrets: readonly Secret[]): string {
  return secrets.every(({ certainty }) => certainty === 'unsure') ? 'may have' : 'has';
}

/** `describeSecret`, and enough of what stands around the secret to tell it from the others. */
export function pointAt(secret: Secret, definition: Definition): string {
  const place = describeSecret(secret);
  if (secret.isPart) {
    const amongOthers = secret.replacedBy('').includes(REDACTED);
    return `${place}, which reads "${oneLine(secret.replacedBy(amongOthers ? '[this]' : REDACTED))}"`;
  }
  if (secret.keyPath[0] !== 'args' || definition.transport !== 'stdio') return place;
  const { command, args } = redact(definition);
  const before = args[Number(secret.keyPath[1]) - 1] ?? command;
  return `${place}, after "${oneLine(before.length > 40 ? `…${before.slice(-40)}` : before)}"`;
}

/** The text that holds the secret, with the suggested variable in its place, quoted for a shell. */
export function withVariable(server: string, secret: Secret): string {
  return shellLine([secret.replacedBy(variableReference(variableFor(server, secret)))]);
}
