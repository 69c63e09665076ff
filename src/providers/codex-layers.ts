// Codex merges a project's table over the user's, key by key: what the project leaves out, it inherits.
import { isRecord, same } from '../model/json.js';
import { REMOTE_KEYS, STDIO_KEYS } from './codex-settings.js';
import { isEmpty } from './shared/fields.js';

type Table = Record<string, unknown>;

const STARTING = ['command', ...STDIO_KEYS];
const REACHING = ['url', ...REMOTE_KEYS];

export function clash(user: unknown, project: unknown): string | undefined {
  if (!isRecord(user) || !isRecord(project)) return undefined;
  const merged = { ...user, ...project };
  if (keysIn(merged, STARTING).length > 0 && keysIn(merged, REACHING).length > 0) {
    return 'Codex merges the user and project entries, and a command with a URL stops it from loading its configuration';
  }
  if (project.command === undefined && project.url === undefined) {
    const changed = keysIn(project, [...STARTING, ...REACHING]).filter((key) => !same(project[key], user[key]));
    if (changed.length === 0) return undefined;
    return `Codex merges the user and project entries, so the project's ${changed.join(', ')} would change the user's server`;
  }
  const sameServer = ['command', 'args', 'url'].every((key) => same(user[key] ?? [], project[key] ?? []));
  const inherited = [...STDIO_KEYS, ...REMOTE_KEYS].filter((key) => showsThrough(user[key], project[key]));
  if (sameServer || inherited.length === 0) return undefined;
  const target = project.url === undefined ? 'command' : 'URL';
  return `Codex merges the user and project entries, so the project's ${target} would get the user's ${inherited.join(', ')}`;
}

function keysIn(table: Table, keys: readonly string[]): string[] {
  return keys.filter((key) => table[key] !== undefined);
}

/** Tables merge. Any other value of the project's replaces the user's whole. */
function showsThrough(user: unknown, project: unknown): boolean {
  if (isRecord(user) && isRecord(project)) return Object.keys(user).some((key) => !Object.hasOwn(project, key));
  return project === undefined && !isEmpty(user);
}
