// Finds entries in a document of no known provider: a pasted snippet, or a file with its servers in the wrong place.
import { isRecord, type KeyPath, own, same } from '../model/json.js';
import { PROVIDERS } from '../providers/index.js';
import type { Entry, Provider } from '../providers/provider.js';
import type { Host } from '../system/host.js';

export interface LooseEntry {
  name: string;
  entry: Entry;
  /** Empty at the top level. */
  container: KeyPath;
}

/** As older VS Code settings and newer OpenCode ones have it. */
const NESTED = ['mcp', 'servers'];

export function looksLikeEntry(value: unknown): value is Entry {
  const isReach = (field: unknown): boolean => typeof field === 'string' || Array.isArray(field);
  return isRecord(value) && ['command', 'url', 'serverUrl', 'httpUrl'].some((key) => isReach(value[key]));
}

/** The entries under any provider's key. */
export function containedEntries(host: Host, root: unknown): LooseEntry[] {
  const containers = [...Object.values(PROVIDERS).map((provider) => containerOf(host, provider)), NESTED];
  return [...new Map(containers.map((each) => [each.join(), each])).values()].flatMap((each) => entriesAt(root, each));
}

export function entriesAt(root: unknown, container: KeyPath): LooseEntry[] {
  const found = container.reduce((at, key) => (isRecord(at) ? own(at, key) : undefined), root);
  const members = Object.entries(isRecord(found) ? found : {});
  // Under a key for servers, one sound entry shows that its broken neighbours were meant as entries too.
  const counts = container.length > 0 && members.some(([, entry]) => looksLikeEntry(entry)) ? isRecord : looksLikeEntry;
  return members.flatMap(([name, entry]) => (counts(entry) ? [{ name, entry: entry as Entry, container }] : []));
}

/** The providers that keep their entries under this key. */
export function ownersOf(host: Host, container: KeyPath): Provider[] {
  return Object.values(PROVIDERS).filter((provider) => same(containerOf(host, provider), container));
}

function containerOf(host: Host, provider: Provider): KeyPath {
  return provider.locate(host, 'user', undefined)?.container ?? NESTED;
}
