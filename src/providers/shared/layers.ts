// Some agents merge a project's entry over the user's, key by key: what the project leaves out, it inherits.

import { isRecord, same } from '../../model/json.js';
import type { Clash } from '../provider.js';
import { isEmpty } from './fields.js';

/** The keys that go with `command`, and those that go with `url`. */
export interface Companions {
  command: readonly string[];
  url: readonly string[];
}

/** Why the merge would change what runs, or hand the user's settings to another command or URL. */
export function mergeClash(title: string, companions: Companions, user: unknown, project: unknown): Clash | undefined {
  if (!isRecord(user) || !isRecord(project)) return undefined;
  const merges = `${title} merges the user and project entries, so the project's`;
  const kind = (['command', 'url'] as const).find((key) => project[key] !== undefined);
  if (!kind) {
    const changed = [...companions.command, ...companions.url].filter(
      (key) => project[key] !== undefined && !same(project[key], user[key]),
    );
    return changed.length > 0
      ? { reason: `${merges} ${changed.join(', ')} would change the user's server` }
      : undefined;
  }
  if (same(user[kind], project[kind]) && same(user.args ?? [], project.args ?? [])) return undefined;
  const inherited = companions[kind].filter((key) => showsThrough(user[key], project[key]));
  return inherited.length > 0
    ? { reason: `${merges} ${kind} would get the user's ${inherited.join(', ')}` }
    : undefined;
}

/** Tables merge. Any other value of the project's replaces the user's whole. */
function showsThrough(user: unknown, project: unknown): boolean {
  if (isRecord(user) && isRecord(project)) return Object.keys(user).some((key) => !Object.hasOwn(project, key));
  return project === undefined && !isEmpty(user);
}
