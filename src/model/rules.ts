import {
  cwdOf,
  type Definition,
  mapTexts,
  type OAuthSettings,
  type RemoteDefinition,
  type Server,
} from './definition.js';
import { Failure } from './errors.js';
import { checkPlainNames, unvouched } from './plain.js';
import { parseText, variableReference } from './references.js';
import { hasOrMayHave, pointAt, type Refusal, refusal, withVariable } from './secret-advice.js';
import { inputFor, variableFor } from './secret-names.js';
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
  checkForm(name, server, isObvious);
  const secret = findSecrets(server.definition, server.plain).find(isObvious);
  if (secret) throw literalSecret(name, server.definition, secret, 'nothing');
}

/**
 * As `checkServer`, and also refuses every credential that `earlier` did not hold and that nobody has vouched for.
 * `plainNow` holds the names that this command gave, while `server.plain` has the stored ones too.
 */
export function checkNewServer(
  name: string,
  server: Checked,
  earlier: Definition | undefined,
  plainNow: readonly string[],
): void {
  const { definition, plain } = server;
  const held = secretValuesIn(earlier);
  const isNew = ({ value }: Secret): boolean => !held.includes(value);
  const refuses = (secret: Secret): boolean => isObvious(secret) || isNew(secret);
  checkPlainNames(plainNow, definition);
  checkForm(name, server, refuses);
  const secret = findSecrets(definition, plain).find(refuses);
  if (secret) throw literalSecret(name, definition, secret, 'keyring');
  if (plain.length === 0) return;
  const stored = plain.filter((each) => !plainNow.includes(each));
  const [freed] = unvouched(findSecrets(definition).filter(isNew), definition, { now: plainNow, stored, earlier });
  // What the list frees is never moved to the keyring.
  if (freed) throw literalSecret(name, definition, freed, 'plain');
}

function isObvious({ certainty }: Secret): boolean {
  return certainty === 'obvious';
}

export function secretValuesIn(definition: Definition | undefined): string[] {
  const variables = definition?.transport === 'stdio' ? Object.keys(definition.env) : [];
  return [definition, ...variables].flatMap((each) => findSecrets(each)).map(({ value }) => value);
}

function checkForm(name: string, { definition, allowInsecure }: Checked, refuses: (secret: Secret) => boolean): void {
  checkTexts(name, definition, refuses);
  if (definition.transport === 'stdio') return;
  checkUrl(name, definition, allowInsecure);
  if (definition.oauth) checkOAuth(name, definition.oauth);
}

function checkOAuth(name: string, { clientId, clientSecret, clientCredentials }: OAuthSettings): void {
  const [part, ...rest] = parseText(clientSecret ?? '');
  const isReference = typeof part === 'object' && rest.length === 0 && !(part.kind === 'variable' && part.fallback);
  if (clientSecret !== undefined && !isReference) {
    throw usage(
      `${name} has a client secret that is not a bare reference.`,
      "Write --client-secret '${input:client-secret}' to keep it in the OS keyring; or name a ${VARIABLE} or a ${file:PATH}.",
    );
  }
  if (clientSecret && !clientId) throw usage(`${name} has a client secret, but no client.`, 'Add --client-id ID.');
  if (clientCredentials && !clientSecret) {
    throw usage(
      `${name} is to log in with client credentials, but has none.`,
      "Add --client-id ID and --client-secret '${CLIENT_SECRET}'.",
    );
  }
}

function literalSecret(name: string, definition: Definition, secret: Secret, offers: Refusal['offers']): Failure {
  const unbraced = secret.keyPath[0] !== 'extras' && /^\$([A-Z_][A-Z0-9_]*)$/.exec(secret.value)?.[1];
  if (unbraced) {
    return usage(
      `A reference in the ${describeSecret(secret)} of ${name} lacks its braces.`,
      `Write ${variableReference(unbraced)}.`,
    );
  }
  const variable = variableFor(name, secret);
  return refusal(name, secret, {
    code: 'USAGE',
    statement: `${name} ${hasOrMayHave([secret])} a literal credential in its ${pointAt(secret, definition)}.`,
    byVariable: secret.isPart
      ? `Write ${withVariable(name, secret)}, and set ${variable} to the secret alone.`
      : `Write ${variableReference(variable)} in its place, in single quotes, and set that variable.`,
    byKeyring: `Or write \${input:${inputFor(secret)}} for the secret, to keep it in the OS keyring, behind the guard.`,
    offers,
  });
}

function checkTexts(name: string, definition: Definition, refuses: (secret: Secret) => boolean): void {
  if (definition.transport === 'stdio' && !definition.command.trim()) {
    throw usage(`${name} has an empty command.`, 'Give the program to run, as in --command npx.');
  }
  if (cwdOf(definition)?.trim() === '') {
    throw usage(`${name} has an empty working folder.`, 'Give one with --cwd, or take it out with update --unset-cwd.');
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

export function isLoopback({ hostname }: URL): boolean {
  return /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);
}

export function isInsecure(url: URL): boolean {
  return (url.protocol === 'http:' || url.protocol === 'ws:') && !isLoopback(url);
}
