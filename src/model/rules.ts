import { type Definition, mapTexts, type RemoteDefinition, type Server } from './definition.js';
import { Failure } from './errors.js';
import { parseText, variableReference } from './references.js';
import { describeSecret, findSecrets, type Secret } from './secrets.js';

const NEW_NAME = /^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$/;
/** Wider than a new name, so that an imported entry can keep its own. */
export const STORED_NAME = /^(?!__proto__$|.*\.\.)[\w@][\w .:@/-]{0,199}$/;

export function checkNewName(name: string): void {
  if (NEW_NAME.test(name)) return;
  // The name is not repeated: it may be a URL or a token in the wrong place.
  throw usage(
    'That is not a valid server name.',
    'Use up to 64 letters, digits, "_" and "-", starting with a letter or digit. The name comes first: agents-pack mcp add docs https://example.com/mcp',
  );
}

export function usage(message: string, hint: string): Failure {
  return new Failure('USAGE', message, hint);
}

type Checked = Pick<Server, 'definition' | 'plain' | 'allowInsecure'>;

/**
 * The rules for every definition that we save, write or start. Of credentials it refuses only the obvious ones, so that
 * better recognition never stops a server that is in a lock already.
 */
export function checkServer(name: string, server: Checked): void {
  check(name, server, ({ certainty }) => certainty === 'obvious');
}

/** As `checkServer`, and also refuses every credential that `earlier` did not hold. */
export function checkNewServer(
  name: string,
  server: Checked,
  earlier: Definition | undefined,
  _plainNow: readonly string[],
): void {
  const held = secretValuesIn(earlier);
  check(name, server, ({ certainty, value }) => certainty === 'obvious' || !held.includes(value));
}

export function secretValuesIn(definition: Definition | undefined): string[] {
  const variables = definition?.transport === 'stdio' ? Object.keys(definition.env) : [];
  return [definition, ...variables].flatMap((each) => findSecrets(each)).map(({ value }) => value);
}

function check(
  name: string,
  { definition, plain, allowInsecure }: Checked,
  refuses: (secret: Secret) => boolean,
): void {
  checkTexts(name, definition, refuses);
  if (definition.transport !== 'stdio') checkUrl(name, definition, allowInsecure);
  const secret = findSecrets(definition, plain).find(refuses);
  if (!secret) return;
  const unbraced = /^\$([A-Z_][A-Z0-9_]*)$/.exec(secret.value)?.[1];
  if (unbraced) {
    throw usage(
      `A reference in the ${describeSecret(secret)} of ${name} lacks its braces.`,
      `Write ${variableReference(unbraced)}.`,
    );
  }
  const reference = variableReference(variableFor(name, secret));
  throw new Failure(
    'USAGE',
    `${name} ${secret.certainty === 'unsure' ? 'may have' : 'has'} a literal credential in its ${describeSecret(secret)}.`,
    `Write ${reference} in its place, in single quotes, and set that variable; or write \${input:${inputFor(secret)}} to keep it in the OS keyring. If it is no secret, add --plain ${secret.name}.`,
    secretDetails(secret),
  );
}

/** Lets a terminal offer the keyring, or ask whether the value is a secret at all. */
export function secretDetails({ name, certainty }: Secret): Failure['details'] {
  return { literalSecret: name, unsure: certainty === 'unsure' || undefined };
}

function checkTexts(name: string, definition: Definition, refuses: (secret: Secret) => boolean): void {
  if (definition.transport === 'stdio' && !definition.command.trim()) {
    throw usage(`${name} has an empty command.`, 'Give the program to run, as in --command npx.');
  }
  const headers = new Set<string>();
  mapTexts(definition, (text, field, key = '') => {
    if (field === 'env' && (!/^[A-Za-z_][\w.-]*$/.test(key) || findSecrets(key).some(refuses))) {
      throw usage(`${name} has a variable with an invalid name.`, 'Write it as --env NAME=value.');
    }
    if (field === 'headers') {
      if (!/^[\w!#$%&'*+.^`|~-]+$/.test(key) || headers.has(key.toLowerCase())) {
        throw usage(`${name} has an invalid or repeated header name.`, "Give each once, as --header 'Name: value'.");
      }
      if (/[^\t -~]/.test(text)) {
        throw usage(
          `Header ${key} of ${name} has a line break or non-ASCII text.`,
          'HTTP cannot carry that. Remove it.',
        );
      }
      if (/^(?:bearer|basic)$/i.test(text)) {
        throw usage(
          `Header ${key} of ${name} has no token. Your shell may have expanded an unset variable.`,
          "Put it in single quotes, as in 'Authorization: Bearer ${TOKEN}'.",
        );
      }
      headers.add(key.toLowerCase());
    }
    if (text.includes('\0')) throw usage(`${name} has a NUL character in its ${field}.`, 'Remove it.');
    const foreign = /(?<!\$)\$\{env:(\w+)\}/.exec(text)?.[1];
    if (foreign) {
      throw usage(`${name} uses one agent's own spelling of a variable.`, `Write ${variableReference(foreign)}.`);
    }
    return text;
  });
}

export function checkUrl(
  name: string,
  { url, transport }: Pick<RemoteDefinition, 'url' | 'transport'>,
  allowInsecure: boolean,
): void {
  const parts = parseText(url).map((part) =>
    typeof part === 'string' || part.kind !== 'variable' ? part : (part.fallback ?? part),
  );
  // A URL that starts with a reference is checked once that is resolved.
  if (parts.length > 0 && typeof parts[0] !== 'string') return;
  const sample = parts.map((part) => (typeof part === 'string' ? part : '1')).join('');
  const parsed = /^(?:https?|wss?):\/\/[^\s\\/][^\s\\]*$/i.test(sample) && URL.canParse(sample) && new URL(sample);
  if (!parsed || /[^!-~\u00a1-\uffff]/.test(sample)) {
    throw usage(`The URL of ${name} is not valid.`, 'Give a whole https:// or wss:// URL, without spaces.');
  }
  if (parsed.username || parsed.password) {
    throw usage(
      `The URL of ${name} holds credentials.`,
      "Take them out, and send them as --header 'Authorization: Bearer ${TOKEN}'.",
    );
  }
  if (parsed.protocol.startsWith('ws') !== (transport === 'ws')) {
    throw usage(
      `The URL of ${name} does not fit the ${transport} transport.`,
      'Use ws for wss:// URLs, and http or sse for https://.',
    );
  }
  if (isInsecure(parsed) && !allowInsecure) {
    throw usage(`The URL of ${name} is not encrypted.`, 'Use https:// or wss://, or add --allow-insecure.');
  }
}

export function isInsecure({ protocol, hostname }: URL): boolean {
  const loopback = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);
  return (protocol === 'http:' || protocol === 'ws:') && !loopback;
}

/** The variable that we suggest for a secret. */
export function variableFor(server: string, { name, keyPath }: Pick<Secret, 'name' | 'keyPath'>): string {
  if (keyPath[0] === 'env' && keyPath[1] === name) return name;
  const what = /^authorization$/i.test(name) ? 'token' : name.replace(/^x-/i, '');
  // A name such as FIGMA_API_KEY says whose it is already.
  const owned = server
    .split(/[^a-z\d]+/i)
    .some((word) => word.length > 2 && what.toLowerCase().startsWith(word.toLowerCase()));
  return (owned ? what : `${server}_${what}`)
    .replace(/\W+/g, '_')
    .replace(/^(?=\d)/, '_')
    .toUpperCase();
}

/** The keyring id that we suggest for a secret. */
export function inputFor({ name }: Pick<Secret, 'name'>): string {
  return name.toLowerCase().replace(/[^a-z0-9]+/g, '-');
}
