import type { Definition, Server, StdioDefinition } from '../model/definition.js';
import { KEYRING_VARIABLES, NETWORK_VARIABLES, SURROUNDING_VARIABLES } from '../model/environment.js';
import { Failure } from '../model/errors.js';
import { omit } from '../model/json.js';
import { canLogIn } from '../model/login.js';
import { escapeText, inputsIn, referencesIn, variableReference, variablesIn } from '../model/references.js';
import { inWords } from '../model/text.js';
import type { Provider } from '../providers/provider.js';
import { type Store, stateFolder } from '../state/store.js';
import type { Host } from '../system/host.js';
import { guardProgram } from './guard-program.js';

const STATE_VARIABLE = 'AGENTS_PACK_HOME';

/** What an agent runs in a guarded server's place. */
export function guardDefinition(
  host: Host,
  store: Store,
  name: string,
  { definition }: Server,
  provider: Provider,
): StdioDefinition {
  checkGuardable(name, definition, provider);
  // A project's entry is committed, so it holds no path of this machine.
  const portable = store.scope === 'project';
  const [command, ...launcher] = portable ? ['agents-pack'] : guardProgram(host).map((each) => escapeText(each));
  const root = portable ? provider.projectReference : store.root && escapeText(store.root);

  const optional = [
    ...(definition.transport === 'stdio' ? SURROUNDING_VARIABLES : NETWORK_VARIABLES),
    ...(mayUseKeyring(definition) ? KEYRING_VARIABLES : []),
    ...(portable ? [STATE_VARIABLE] : []),
  ];
  const needed = variablesIn(definition);
  const handedOn = { all: [], most: needed, none: needed, few: [...needed, ...optional] }[provider.inherits];
  const env = Object.fromEntries(handedOn.map((variable) => [variable, variableReference(variable)]));
  if (!portable && host.env[STATE_VARIABLE]) env[STATE_VARIABLE] = escapeText(stateFolder(host));

  return {
    transport: 'stdio',
    command: command ?? '',
    args: [...launcher, 'mcp', 'serve', name, '--scope', store.scope, ...(root ? ['--project', root] : [])],
    env,
    extras: definition.extras,
  };
}

/** A login may come later, and must then reach a guard that runs already. */
export function mayUseKeyring(definition: Definition): boolean {
  return inputsIn(definition).length > 0 || canLogIn(definition);
}

/** The guard's definition as 0.2.0 wrote it, which asked for fewer variables. */
export function earlierGuard(guard: StdioDefinition, { definition }: Server): StdioDefinition {
  const later =
    definition.transport === 'stdio'
      ? ['ALL_PROXY', 'all_proxy', 'CODEX_CA_CERTIFICATE']
      : [
          ...NETWORK_VARIABLES.filter((name) => name !== 'NODE_EXTRA_CA_CERTS'),
          ...(inputsIn(definition).length > 0 ? [] : KEYRING_VARIABLES),
        ];
  const needed = variablesIn(definition);
  return {
    ...guard,
    env: omit(
      guard.env,
      later.filter((name) => !needed.includes(name)),
    ),
  };
}

/** The server that a definition starts the guard for, if it does. */
export function guardedBy(definition: Definition): { name?: string; scope?: string; stateFolder?: string } | undefined {
  if (definition.transport !== 'stdio') return undefined;
  const { args, env } = definition;
  const at = args.indexOf('serve');
  if (args[at - 1] !== 'mcp' || args[at + 2] !== '--scope') return undefined;
  return { name: args[at + 1], scope: args[at + 3], stateFolder: env[STATE_VARIABLE] };
}

export function isGuardDefinition(definition: Definition): boolean {
  return guardedBy(definition) !== undefined;
}

function checkGuardable(name: string, definition: Definition, provider: Provider): void {
  const own = [
    ...Object.keys(definition.extras?.[provider.id] ?? {}).filter((key) => provider.directExtras.includes(key)),
    ...referencesIn(definition).flatMap(({ kind, source }) => (kind === 'native' ? [source] : [])),
  ];
  if (own.length === 0) return;
  throw new Failure(
    'UNSUPPORTED',
    `The guard cannot apply ${inWords(own)} of ${name}: only the agent itself understands that.`,
    own.includes('cwd')
      ? 'Give all its agents one folder with --cwd, or none with --unset-cwd; or keep it off the guard with --direct.'
      : 'Take that out of the server first, or keep it off the guard with --direct.',
  );
}
