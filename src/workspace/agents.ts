import { type AgentChoice, parseAgentChoice } from '../model/agents.js';
import { DEFAULT_TARGETS, inProviderOrder, PROVIDER_IDS, type ProviderId, type Scope } from '../model/definition.js';
import { Failure } from '../model/errors.js';
import { inWords } from '../model/text.js';
import { PROVIDERS } from '../providers/index.js';
import type { Workspace } from './workspace.js';

/** The flags of every command that writes entries. */
export interface TargetOptions {
  agents?: AgentChoice;
  allowUnavailable?: boolean;
}

/** Resolves `--agents`. With a scope, `all` and `detected` leave out the providers that lack it. */
export function resolveAgents(ws: Workspace, choice: AgentChoice, scope?: Scope): ProviderId[] {
  const chosen = choice.flatMap((word) => {
    if (word !== 'all' && word !== 'detected') return [word];
    const ids = PROVIDER_IDS.filter((id) => (word === 'all' && DEFAULT_TARGETS.includes(id)) || ws.isInstalled(id));
    return scope ? withScope(ws, ids, scope) : ids;
  });
  if (chosen.length > 0) return inProviderOrder(chosen);
  throw new Failure(
    'UNAVAILABLE',
    'No supported agent is installed.',
    'Install one, or name agents with --agents and add --allow-unavailable.',
  );
}

/** The targets of a new name. */
export function defaultTargets(ws: Workspace, scope: Scope): ProviderId[] {
  const preferred = ws.host.env.AGENTS_PACK_AGENTS;
  const ids = preferred ? resolveAgents(ws, parseAgentChoice(preferred), scope) : [...DEFAULT_TARGETS];
  const able = withScope(ws, ids, scope);
  return able.length > 0 ? able : ids;
}

function withScope(ws: Workspace, ids: readonly ProviderId[], scope: Scope): ProviderId[] {
  return ids.filter((id) => PROVIDERS[id].locate(ws.host, scope, ws.project));
}

/** `available` lets a prompt offer the choice that would work. */
export function unavailable(
  ws: Workspace,
  absent: readonly ProviderId[],
  targets: readonly ProviderId[],
  recorded = false,
): Failure {
  const available = targets.filter((id) => ws.isInstalled(id));
  const instead = available.length > 0 ? available : PROVIDER_IDS.filter((id) => ws.isInstalled(id));
  const first = instead.length > 0 ? `Use --agents ${instead.join()}` : 'Install an agent first';
  return new Failure(
    'UNAVAILABLE',
    `${inWords(absent.map((id) => `${PROVIDERS[id].title} (${id})`))} ${absent.length > 1 ? 'are' : 'is'} not installed.`,
    recorded
      ? 'Add --allow-unavailable to write the entries anyway. Leaving an agent out of --agents takes the server from it.'
      : `${first}, or add --allow-unavailable to write the entries anyway.`,
    { available: recorded ? [] : instead },
  );
}
