import { compareCatalogues } from '../model/catalogue.js';
import type { Scope } from '../model/definition.js';
import type { GetResult, Summary } from '../model/results.js';
import { redact } from '../model/secrets.js';
import { hasConsent } from '../state/trust.js';
import { allManaged, findToRead, type Managed, type Query } from './lookup.js';
import { remainingSteps, serverState } from './standing.js';
import { kindOf, rowOf } from './status.js';
import { parseAgents } from './targets.js';
import type { Workspace } from './workspace.js';

function summaryOf(ws: Workspace, managed: Managed): Summary {
  const { name, scope, server } = managed;
  const { definition, route, targets, addedAt, plain } = server;
  const state = serverState(ws, managed, server);
  const shown = { ...redact(definition, plain) };
  return {
    name,
    scope,
    managed: true,
    state,
    kind: kindOf(definition),
    transport: definition.transport,
    route,
    targets,
    definition: shown,
    addedAt,
  };
}

export function list(ws: Workspace, { scope, agents }: { scope?: Scope; agents?: string }): { servers: Summary[] } {
  const ids = agents === undefined ? undefined : parseAgents(ws, agents);
  const servers = allManaged(ws, scope).filter(({ server }) => ids?.some((id) => server.targets.includes(id)) ?? true);
  return { servers: servers.map((managed) => summaryOf(ws, managed)) };
}

export function get(ws: Workspace, query: Query): GetResult {
  const managed = findToRead(ws, query);
  const { name, store, server } = managed;
  const { providers, next } = rowOf(ws, managed, server.targets);
  const { candidate, approval } = store.review(name);
  const differs = approval && candidate && candidate.digest !== approval.digest;
  return {
    server: {
      ...summaryOf(ws, managed),
      providers,
      consent: hasConsent(store, name, server),
      approval: approval && { catalogue: approval.digest, tools: approval.tools, approvedAt: approval.at },
      candidate: candidate?.digest,
      changes: differs ? compareCatalogues(approval.recording.catalogue, candidate.recording.catalogue) : undefined,
      next: server.enabled ? next : [...remainingSteps(ws, managed, server), ...next],
    },
  };
}
