import { DEFAULT_TARGETS, type Definition, PROVIDER_IDS, type ProviderId, type Scope } from '../model/definition.js';
import { attempt, Failure } from '../model/errors.js';
import type { Cell, Row, StatusResult, Step } from '../model/results.js';
import { redactText } from '../model/secrets.js';
import { argvFor, type Subject, step } from '../model/steps.js';
import { journalOf } from '../state/store.js';
import { findUnfinished } from '../transaction/recover.js';
import { isTurnedOff } from './entries.js';
import { differingFields, inspect, sitesToInspect } from './inspect.js';
import { isAmbiguous } from './lookup.js';
import { isOffHere, remainingSteps, serverState } from './standing.js';
import { parseAgents } from './targets.js';
import { entryAt, type Site, type Workspace } from './workspace.js';

export interface StatusOptions {
  name?: string;
  scope?: Scope;
  agents?: string;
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
  // A crash can tear a lock that is written in place. Recovery mends that, so a person must not be told to.
  if (unfinished && compared.code === 'MALFORMED_STATE') return { servers: [], malformed: [], unfinished, findings: 1 };
  throw compared;
}

function compare(ws: Workspace, options: StatusOptions): StatusResult {
  const scopes = ws.scopes(options.scope);
  const ids = options.agents === undefined ? providersInUse(ws, scopes) : parseAgents(ws, options.agents);
  const servers = scopes.flatMap((scope) => {
    const names = new Set([
      ...ws.store(scope).names(),
      ...ws.sites(scope, ids).flatMap(({ entries }) => Object.keys(entries)),
    ]);
    const asked = [...names].filter((name) => options.name === undefined || name === options.name);
    return asked.sort().map((name) => rowOf(ws, { name, scope }, ids, options.filesOnly));
  });
  const malformed = malformedFiles(scopes.flatMap((scope) => ws.sites(scope, ids)));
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
    for (const { provider, key, file, entries } of ws.sites(scope)) {
      if (!seen.has(key) && (file instanceof Failure || Object.keys(entries).length > 0)) used.add(provider.id);
      seen.add(key);
    }
  }
  return PROVIDER_IDS.filter((id) => used.has(id) || ws.isInstalled(id));
}

export function malformedFiles(sites: readonly Site[]): StatusResult['malformed'] {
  const all = sites.flatMap(({ provider, scope, path, file }) =>
    file instanceof Failure ? [{ provider: provider.id, scope, path, message: file.message }] : [],
  );
  return [...new Map(all.map((each) => [each.message, each])).values()];
}

export function kindOf({ transport }: Definition): 'local' | 'hosted' {
  return transport === 'stdio' ? 'local' : 'hosted';
}

export function rowOf(ws: Workspace, { name, scope }: Subject, ids: readonly ProviderId[], filesOnly = false): Row {
  const subject = { name, scope, ambiguous: isAmbiguous(ws, { name, scope }) };
  const store = ws.store(scope);
  const server = store.lock.get(name);
  const cells = ws.sites(scope, ids).map((site) => [site.provider.id, cellOf(ws, site, name, filesOnly)] as const);
  const providers = Object.fromEntries(cells);
  // A name that the lock has dropped is ours only for as long as an entry that we wrote remains.
  const managed = server !== undefined || cells.some(([, { state }]) => state === 'outdated' || state === 'drifted');
  if (!server) {
    return {
      name: redactText(name),
      scope,
      managed,
      state: managed ? 'off' : undefined,
      providers,
      next: mendingSteps(subject, cells),
    };
  }

  const { definition, route, targets, enabled } = server;
  const fromFiles = enabled ? 'available' : 'off';
  return {
    name,
    scope,
    managed,
    state: filesOnly ? fromFiles : serverState(ws, subject, server),
    kind: kindOf(definition),
    transport: definition.transport,
    route,
    targets,
    offHere: isOffHere(ws, subject) || undefined,
    providers,
    next: [...(filesOnly || !enabled ? [] : remainingSteps(ws, subject, server)), ...mendingSteps(subject, cells)],
  };
}

function cellOf(ws: Workspace, site: Site, name: string, filesOnly: boolean): Cell {
  const { provider, scope, path, file } = site;
  const found = inspect(ws, site, name);
  const target = ws.store(scope).lock.get(name)?.targets.includes(provider.id) ?? false;
  const cell: Cell = { state: found.state, path, target };
  if (found.state === 'drifted' || found.state === 'outdated') cell.differences = differingFields(found);
  const problem = [file, found.wanted].find((each) => each instanceof Failure);
  if (problem) cell.detail = problem.message;
  else if (target && isTurnedOff(found.actual)) cell.detail = "Its entry has the agent's own switch set to off.";

  // The provider's folder has moved, and our entry is still in the old one.
  const left = sitesToInspect(ws, { name, scope }, []).find(
    (old) => old.provider === provider && old.key !== site.key && entryAt(old, name) !== undefined,
  );
  if (left) {
    cell.detail ??= `An entry that we wrote is still in ${left.path}.`;
    if (found.state === 'clean' || found.state === 'absent') cell.state = 'outdated';
  }
  if (found.actual !== undefined) {
    const narrower = ws.scopes().slice(0, ws.scopes().indexOf(scope));
    cell.hiddenBy = narrower.find((each) =>
      ws.sites(each, [provider.id]).some((other) => entryAt(other, name) !== undefined),
    );
  }
  return target && !filesOnly && !ws.isInstalled(provider.id) && cell.state !== 'unavailable'
    ? { ...cell, state: 'unavailable', config: cell.state }
    : cell;
}

function mendingSteps(subject: Subject, cells: readonly (readonly [ProviderId, Cell])[]): Step[] {
  const [drifted] = cells.find(([, { state, config = state }]) => config === 'drifted') ?? [];
  if (drifted) {
    return [
      step(argvFor('sync', subject, '--force'), 'Restore ours', true),
      step(argvFor('import', subject, '--from', drifted), 'Or keep theirs', true),
    ];
  }
  const behind = cells.some(([, { state }]) => state === 'missing' || state === 'outdated');
  return behind ? [step(argvFor('sync', subject), 'Make the agents match the lock', false)] : [];
}

export function isFinding({ state, providers }: Row, { strict }: Pick<StatusOptions, 'strict'> = {}): boolean {
  const wrong = ({ state: cell, config, target }: Cell): boolean => {
    // A server that is off needs no agent.
    if (target) return (state === 'off' ? (config ?? cell) : cell) !== 'clean';
    return cell === 'drifted' || cell === 'outdated' || (strict === true && cell === 'unmanaged');
  };
  return state === 'needs-attention' || Object.values(providers).some(wrong);
}
