import {
  DEFAULT_TARGETS,
  type Definition,
  inProviderOrder,
  PROVIDER_IDS,
  type Route,
  type Scope,
  type Server,
} from '../../model/definition.js';
import { Failure } from '../../model/errors.js';
import { differences } from '../../model/json.js';
import { needsGuard } from '../../model/references.js';
import { checkNewName, checkServer } from '../../model/rules.js';
import { commandFor } from '../../model/steps.js';
import { inWords } from '../../model/text.js';
import { type Moved, moveSecrets } from '../../planning/move-secrets.js';
import type { Change, Plan } from '../../planning/plan.js';
import { planIntents } from '../../planning/planner.js';
import { planVerification } from '../../planning/verify.js';
import type { Host } from '../../system/host.js';
import { hasConsent } from '../../trust/consent.js';
import { defaultTargets, resolveAgents, type TargetOptions } from '../../workspace/agents.js';
import type { Query } from '../../workspace/lookup.js';
import type { Workspace } from '../../workspace/workspace.js';

/** What `add` and `update` share. */
export interface ServerOptions extends Query, TargetOptions {
  route?: Route;
  plain?: string[];
  allowInsecure?: boolean;
  secrets?: ReadonlyMap<string, string>;
  /** Move literal credentials into the keyring, rather than refuse them. */
  toKeyring?: boolean;
  verify?: boolean;
}

export function defaultRoute(definition: Definition, scope: Scope): Route {
  // Colleagues may not have agents-pack, so a project's command runs without the guard.
  return needsGuard(definition) || (definition.transport === 'stdio' && scope !== 'project') ? 'guarded' : 'direct';
}

/** The definition as it is saved, and the values that go to the keyring with it. */
export function withSecrets(host: Host, typed: Definition, options: ServerOptions): Moved {
  const { name, plain = [], toKeyring } = options;
  const moved = toKeyring
    ? moveSecrets(host, name, typed, typed, { plain, toKeyring })
    : { definition: typed, secrets: [] };
  return { definition: moved.definition, secrets: new Map([...moved.secrets, ...(options.secrets ?? [])]) };
}

export function add(typed: Definition, options: ServerOptions): Change {
  const { name, scope = 'user', plain = [], allowInsecure = false } = options;
  return {
    command: `add ${name}`,
    plan(ws, plan) {
      const { definition, secrets } = withSecrets(ws.host, typed, options);
      const store = ws.store(scope);
      const known = store.lock.get(name);
      if (!known) checkNewName(name);
      const route = options.route ?? known?.route ?? defaultRoute(definition, scope);
      const agents = options.agents === undefined ? undefined : resolveAgents(ws, options.agents, scope);
      const fresh: Server = {
        definition,
        route,
        // A command runs only after consent to it, which `--direct` gives.
        enabled: route === 'direct' && (definition.transport !== 'stdio' || options.route === 'direct'),
        targets: agents ?? known?.targets ?? defaultTargets(ws, scope),
        addedAt: new Date().toISOString(),
        plain: [...plain, ...(known?.plain ?? [])],
        allowInsecure: allowInsecure || known?.allowInsecure === true,
      };
      checkServer(name, fresh);
      if (known) checkRepeat(options, known, fresh);
      const server = known ? { ...known, targets: inProviderOrder([...known.targets, ...fresh.targets]) } : fresh;
      const authored = !known || scope !== 'project' || hasConsent(store, name, known);
      planIntents(ws, plan, [{ name, scope, server, authored, secrets, allowUnavailable: options.allowUnavailable }]);
      if (!known && !agents && !ws.host.env.AGENTS_PACK_AGENTS) noteOtherAgents(ws, plan, scope);
      if (options.verify) planVerification(ws, plan, { name, scope });
    },
  };
}

function noteOtherAgents(ws: Workspace, plan: Plan, scope: Scope): void {
  const others = PROVIDER_IDS.filter(
    (id) => !DEFAULT_TARGETS.includes(id) && ws.isInstalled(id) && ws.section(id, scope),
  );
  if (others.length > 0) plan.notes.add(`Also installed: ${inWords(others)}. To cover every agent, use --agents all.`);
}

function checkRepeat({ name, scope = 'user' }: Query, known: Server, fresh: Server): void {
  // Settings that the repeat does not mention, such as imported extras, are no difference.
  const { timeout = known.definition.timeout, extras = known.definition.extras } = fresh.definition;
  const fields = differences(
    { ...known.definition, route: known.route },
    { ...fresh.definition, timeout, extras, route: fresh.route },
  );
  if (fields.length === 0) return;
  throw new Failure(
    'OWNERSHIP_CONFLICT',
    `${name} is already managed, with another definition (${inWords(fields)}).`,
    `Choose another name, or give the parts that change (--url, --command, --env and so on) to: ${commandFor('update', { name, scope })}`,
  );
}
