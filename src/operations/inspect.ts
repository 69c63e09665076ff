import type { ProviderId, Server } from '../model/definition.js';
import { attempt, Failure } from '../model/errors.js';
import { differences } from '../model/json.js';
import type { FileState } from '../model/results.js';
import type { Subject } from '../model/steps.js';
import { PROVIDERS } from '../providers/index.js';
import type { Receipt } from '../state/ledger.js';
import { digestEntry, means, normalize, type Rendered, render, targetsAt } from './entries.js';
import { entryAt, type Site, type Workspace } from './workspace.js';

/** One name at one site, compared with the lock and the receipt. */
export interface Inspection {
  site: Site;
  state: FileState;
  actual: unknown;
  /** What the lock renders to here, if this is a target. */
  wanted?: Rendered | Failure;
  receipt?: Receipt;
}

export function inspect(ws: Workspace, site: Site, name: string): Inspection {
  const store = ws.store(site.scope);
  const server = store.lock.get(name);
  const receipt = store.ledger.get(name).receipts?.find((each) => ws.siteOf(each, site.scope)?.key === site.key);
  const readers = targetsAt(ws, site, server);
  const wanted = server && readers.length > 0 ? attempt(() => render(ws, site, name, server, readers)) : undefined;
  const found = { site, actual: entryAt(site, name), wanted, receipt };
  return { ...found, state: stateOf(found, server) };
}

function stateOf({ site, actual, wanted, receipt }: Omit<Inspection, 'state'>, server: Server | undefined): FileState {
  if (site.file instanceof Failure) return 'malformed';
  if (actual === undefined) {
    if (!wanted) return 'absent';
    return server?.enabled ? 'missing' : 'clean';
  }
  if (!receipt && !(wanted && server?.enabled)) return 'unmanaged';
  if (wanted && !(wanted instanceof Failure) && means(actual, wanted)) return server?.enabled ? 'clean' : 'outdated';
  return receipt && receipt.digest === digestEntry(PROVIDERS[receipt.provider], actual) ? 'outdated' : 'drifted';
}

/** The fields in which an entry differs from the lock. */
export function differingFields({ actual, wanted }: Inspection): string[] {
  if (!wanted || wanted instanceof Failure) return [];
  return differences(normalize(wanted.provider, actual), normalize(wanted.provider, wanted.entry));
}

/** Each site of these providers, and each where a receipt says that we wrote the name. A shared site comes once. */
export function sitesToInspect(ws: Workspace, { name, scope }: Subject, ids: readonly ProviderId[]): Site[] {
  const { receipts = [] } = ws.store(scope).ledger.get(name);
  return distinctSites([...ws.sites(scope, ids), ...receipts.flatMap((receipt) => ws.siteOf(receipt, scope) ?? [])]);
}

export function distinctSites(sites: readonly Site[]): Site[] {
  return sites.filter((site, index) => sites.findIndex(({ key }) => key === site.key) === index);
}
