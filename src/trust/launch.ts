// References become values here, and only on their way to a server.
import path from 'node:path';
import type { HostedLaunch, Launch } from '../connection/launch.js';
import { DEFAULT_TIMEOUT_SECONDS, type Definition, type StdioDefinition } from '../model/definition.js';
import { attempt, Failure } from '../model/errors.js';
import type { ServerEvent } from '../model/events.js';
import { canLogIn } from '../model/login.js';
import { inputsIn, mapParts, type Part, type Reference, referencesIn } from '../model/references.js';
import { checkUrl } from '../model/rules.js';
import { findSecrets } from '../model/secrets.js';
import { commandFor, type Subject } from '../model/steps.js';
import { ServerLog } from '../state/log.js';
import { LoginFile, loginBinding } from '../state/login.js';
import type { Store } from '../state/store.js';
import { readBytes } from '../system/files.js';
import { expandHome, type Host, variableOf } from '../system/host.js';
import { readSecret } from '../system/keyring.js';
import { withPath } from '../system/programs.js';
import { hasRecordedConsent, startedDefinition, startingPlace, type Trusted } from './consent.js';
import { foldersOf } from './start/folders.js';
import { localStart } from './start/local.js';
import { pathToRun } from './start/search-path.js';
import { proxyValues } from './start/variables.js';
import { staleSecrets, usableSecret } from './stored-secrets.js';
import { launchValues, type Resolved, requestValues } from './value-levels.js';

interface Context {
  host: Host;
  name: string;
  folder: string;
  inputs: ReadonlyMap<string, string>;
  /** Called with each value, so that it can be kept out of what we print. */
  resolved?(reference: Reference, value: string): void;
}

export function resolveParts(parts: readonly Part[], context: Context): string {
  return parts
    .map((part) => {
      if (typeof part === 'string') return part;
      const value = resolveReference(part, context);
      context.resolved?.(part, value);
      return value;
    })
    .join('');
}

function readSecretFile(host: Host, folder: string, name: string): string {
  const file = path.resolve(folder, expandHome(host, name));
  return new TextDecoder().decode(readBytes(file)).replace(/[\r\n]+$/, '');
}

export function lacksSecretFile(host: Host, store: Store, definition: Definition): boolean {
  const holdsOne = (name: string): boolean =>
    attempt(() => readSecretFile(host, store.root ?? host.home, name) !== '') === true;
  return referencesIn(definition).some((each) => each.kind === 'file' && !holdsOne(each.path));
}

function resolveReference(reference: Reference, { host, name, folder, inputs }: Context): string {
  const lacking = (what: string, hint: string): never => {
    throw new Failure('SECRET_REQUIRED', `${name} needs ${what}.`, hint);
  };
  switch (reference.kind) {
    case 'variable':
      return (
        variableOf(host, reference.name) ??
        reference.fallback ??
        lacking(`the variable ${reference.name}, which is not set`, 'Set it where this command, or the agent, starts.')
      );
    case 'input':
      return inputs.get(reference.id) ?? '';
    case 'file':
      return (
        readSecretFile(host, folder, reference.path) ||
        lacking(`a secret in ${reference.path}, which is missing or empty`, 'Put it there.')
      );
    case 'native':
      throw new Failure(
        'UNSUPPORTED',
        `${name} uses ${reference.source}, which only that agent can fill in.`,
        'Replace it with a path or a ${VAR} reference.',
      );
  }
}

/** The caller has checked consent. A command is found as that consent recorded. */
export async function launchOf(
  agentHost: Host,
  store: Store,
  subject: Subject & { managed: boolean },
  server: Trusted & { allowInsecure: boolean },
  timeout?: number,
): Promise<Launch> {
  const { name, scope, ambiguous } = subject;
  const definition = startedDefinition(server);
  const consent = hasRecordedConsent(store, name, server) ? store.ledger.get(name).consent : undefined;
  const { folder, searchPath } = consent ?? startingPlace(agentHost, store, name, definition);
  // `${PATH}` in a definition must not let a project's folders in either.
  const host = definition.transport === 'stdio' ? withPath(agentHost, pathToRun(agentHost, searchPath)) : agentHost;

  const inputs = new Map<string, string>();
  for (const id of inputsIn(definition)) {
    const kept = usableSecret(store, name, definition, id);
    const value = kept && (await readSecret(kept.account));
    if (!value) {
      const handOn = staleSecrets(store, name, definition).includes(id)
        ? `\nOr hand on the one that its earlier definition had: ${commandFor('approve', subject, '--keep-secrets')}`
        : '';
      throw new Failure(
        'SECRET_REQUIRED',
        `${name} needs the secret ${id}.`,
        `Give it: ${commandFor('secret set', subject, id)}${handOn}`,
      );
    }
    inputs.set(id, value);
  }

  const references: Resolved[] = [];
  const resolved = mapParts(definition, (parts, field, key = '') => {
    const collect = (reference: Reference, value: string): unknown => references.push({ reference, value, field, key });
    return resolveParts(parts, { host, name, folder: store.root ?? host.home, inputs, resolved: collect });
  });
  const credentials = findSecrets(resolved, server.plain).map(({ value }) => value);
  const values = [...launchValues(references, credentials, server.plain), ...proxyValues(host)];

  const timeoutMs = 1000 * (timeout ?? definition.timeout ?? DEFAULT_TIMEOUT_SECONDS);
  const common = { name, scope, ambiguous, timeoutMs, values };
  if (resolved.transport !== 'stdio') {
    checkUrl(name, resolved, server.allowInsecure);
    values.push(...requestValues(resolved.url, resolved.headers));
    const { transport, url, headers, oauth: settings = {} } = resolved;
    if (settings.clientSecret) values.push({ text: settings.clientSecret, level: 'credential' });
    const launch: HostedLaunch = {
      ...common,
      transport,
      url,
      headers,
      route: subject.managed ? server.route : undefined,
    };
    if (launch.route !== 'guarded' || !canLogIn(definition)) return launch;
    const { ServerLogin } = await import('../login/server-login.js');
    const file = new LoginFile(store.loginPath(name));
    const log = (event: ServerEvent): void => new ServerLog(store, name).append(event);
    launch.login = new ServerLogin({ launch, settings, binding: loginBinding(definition), file, self: host.self, log });
    return launch;
  }
  const folders = foldersOf(host, store, folder, definition as StdioDefinition, resolved.cwd);
  return {
    ...common,
    transport: 'stdio',
    ...localStart(host, definition as StdioDefinition, resolved, folders, searchPath),
  };
}
