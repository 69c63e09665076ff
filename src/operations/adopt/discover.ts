import type { AgentChoice } from '../../model/agents.js';
import type { Scope } from '../../model/definition.js';
import { Failure } from '../../model/errors.js';
import type { Discovered, DiscoverResult } from '../../model/results.js';
import { describeSecret, findSecrets, redactForeign, redactText } from '../../model/secrets.js';
import { resolveAgents } from '../../workspace/agents.js';
import { type FoundEntry, unmanagedIn } from '../../workspace/found-entries.js';
import { malformedFiles } from '../../workspace/section.js';
import type { Workspace } from '../../workspace/workspace.js';

export function discover(ws: Workspace, options: { scope?: Scope; agents?: AgentChoice }): DiscoverResult {
  const scopes = ws.scopes(options.scope);
  const ids = options.agents === undefined ? undefined : resolveAgents(ws, options.agents);
  const sections = scopes.flatMap((scope) => ws.sections(scope, ids));
  const sources = scopes
    .flatMap((scope) => unmanagedIn(ws, scope))
    .filter(({ section }) => sections.some(({ key }) => key === section.key));
  return { servers: sources.map(describe), malformed: malformedFiles(sections) };
}

function describe({ name, section, entry, definition }: FoundEntry): Discovered {
  const origin = { name: redactText(name), scope: section.scope, provider: section.provider.id, path: section.path };
  if (definition instanceof Failure) {
    return { ...origin, secrets: findSecrets(entry).map(describeSecret), problem: definition.message };
  }
  return {
    ...origin,
    definition: { ...redactForeign(definition) },
    secrets: findSecrets(definition).map(describeSecret),
  };
}
