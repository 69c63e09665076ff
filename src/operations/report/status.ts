import type { AgentChoice } from '../../model/agents.js';
import { DEFAULT_TARGETS, PROVIDER_IDS, type ProviderId, type Scope } from '../../model/definition.js';
import { attempt, Failure } from '../../model/errors.js';
import type { Cell, Row, StatusResult } from '../../model/results.js';
import { journalOf } from '../../state/store.js';
import { findUnfinished } from '../../transaction/recover.js';
import { resolveAgents } from '../../workspace/agents.js';
import { malformedFiles } from '../../workspace/section.js';
import type { Workspace } from '../../workspace/workspace.js';
import { rowOf } from './row.js';

export interface StatusOptions {
  name?: string;
  scope?: Scope;
  agents?: AgentChoice;
  /** Count unmanaged entries as findings too. */
  strict?: boolean;
  /** Leave out installed programs and this machine's trust. */
  filesOnly?: boolean;
}

export function status(ws: Workspace, options: StatusOptions): StatusResult {
  const compared = attempt(() => compare(ws, options));
  const unfinished = findUnfinished(journalOf(ws.host));
  if (!(compared instanceof Failure)) {
    return { ...compared, unfinished, findings: compared.findings + (unfinished ? 1 : 0) };
  }
  // A crash can tear a lock that is written in place. Recovery fixes that, so a person must not be told to.
  if (unfinished && compared.code === 'MALFORMED_STATE') return { servers: [], malformed: [], unfinished, findings: 1 };
  throw compared;
}

function compare(ws: Workspace, options: StatusOptions): StatusResult {
  const scopes = ws.scopes(options.scope);
  const ids = options.agents === undefined ? providersInUse(ws, scopes) : resolveAgents(ws, options.agents);
  const servers = scopes.flatMap((scope) => {
    const names = new Set([
      ...ws.store(scope).names(),
      ...ws.sections(scope, ids).flatMap(({ entries }) => Object.keys(entries)),
    ]);
    const asked = [...names].filter((name) => options.name === undefined || name === options.name);
    return asked.sort().map((name) => rowOf(ws, { name, scope }, ids, options.filesOnly));
  });
  const malformed = malformedFiles(scopes.flatMap((scope) => ws.sections(scope, ids)));
  // A mistyped name must not pass a check.
  const unknown = options.name !== undefined && servers.length === 0;
  const others = [unknown, ...(options.strict ? malformed : [])];
  const findings = [...servers.filter((row) => isFinding(row, options)), ...others.filter(Boolean)].length;
  return { servers, malformed, findings };
}

/** The default three, and any other that is installed, is a target, or has something in its files. */
function providersInUse(ws: Workspace, scopes: readonly Scope[]): ProviderId[] {
  const used = new Set(DEFAULT_TARGETS);
  const seen = new Set<string>();
  for (const scope of scopes) {
    const { lock, ledger } = ws.store(scope);
    for (const name of lock.names()) for (const id of lock.get(name)?.targets ?? []) used.add(id);
    for (const { receipts = [] } of ledger.pages()) for (const { provider } of receipts) used.add(provider);
    for (const { provider, key, file, entries } of ws.sections(scope)) {
      if (!seen.has(key) && (file instanceof Failure || Object.keys(entries).length > 0)) used.add(provider.id);
      seen.add(key);
    }
  }
  return PROVIDER_IDS.filter((id) => used.has(id) || ws.isInstalled(id));
}

export function isFinding({ state, providers }: Row, { strict }: Pick<StatusOptions, 'strict'> = {}): boolean {
  const wrong = ({ state: cell, config, target }: Cell): boolean => {
    // A server that is off needs no agent.
    if (target) return (state === 'off' ? (config ?? cell) : cell) !== 'clean';
    return cell === 'drifted' || cell === 'outdated' || (strict === true && cell === 'unmanaged');
  };
  return state === 'needs-attention' || Object.values(providers).some(wrong);
}
