import * as v from 'valibot';
import { type Definition, inProviderOrder, PROVIDER_IDS, ROUTES, type Server } from '../model/definition.js';
import { Failure, throwAll } from '../model/errors.js';
import { transportOf } from '../model/input.js';
import { isRecord, type JsonObject, own } from '../model/json.js';
import { STORED_NAME } from '../model/rules.js';
import type { Draft, EntryFile } from '../transaction/draft.js';
import { checkVersion, VERSION } from './stored.js';

const texts = v.optional(v.record(v.string(), v.string()));
const shared = {
  timeout: v.optional(v.pipe(v.number(), v.gtValue(0), v.maxValue(86_400))),
  extras: v.optional(v.record(v.picklist(PROVIDER_IDS), v.record(v.string(), v.unknown()))),
  plain: v.optional(v.array(v.string())),
  route: v.optional(v.picklist(ROUTES)),
  enabled: v.optional(v.boolean()),
  targets: v.array(v.picklist(PROVIDER_IDS)),
  addedAt: v.string(),
};
const remote = v.strictObject({
  url: v.string(),
  transport: v.optional(v.picklist(['http', 'sse', 'ws'])),
  headers: texts,
  allowInsecure: v.optional(v.boolean()),
  ...shared,
});
const stdio = v.strictObject({
  command: v.string(),
  transport: v.optional(v.literal('stdio')),
  args: v.optional(v.array(v.string())),
  env: texts,
  ...shared,
});

export const LockedServerSchema = v.union([remote, stdio]);
export type LockedServer = v.InferInput<typeof LockedServerSchema>;

export const LockSchema = v.object({
  schemaVersion: v.literal(VERSION),
  servers: v.record(v.pipe(v.string(), v.regex(STORED_NAME)), LockedServerSchema),
});

export function fromLocked(locked: LockedServer): Server {
  const settings = { timeout: locked.timeout, extras: locked.extras as Definition['extras'] };
  return {
    definition:
      'url' in locked
        ? {
            transport: locked.transport ?? transportOf(locked.url),
            url: locked.url,
            headers: locked.headers ?? {},
            ...settings,
          }
        : { transport: 'stdio', command: locked.command, args: locked.args ?? [], env: locked.env ?? {}, ...settings },
    route: locked.route ?? 'direct',
    enabled: locked.enabled ?? true,
    targets: inProviderOrder(locked.targets),
    addedAt: locked.addedAt,
    plain: locked.plain ?? [],
    allowInsecure: 'url' in locked && locked.allowInsecure === true,
  };
}

const filled = <T extends object>(value: T | undefined): T | undefined =>
  Object.keys(value ?? {}).length > 0 ? value : undefined;

/** A definition in a lock's order, with what is empty or usual left undefined. */
export function spellDefinition(definition: Definition): Record<string, unknown> {
  const reach =
    definition.transport === 'stdio'
      ? { command: definition.command, args: filled(definition.args), env: filled(definition.env) }
      : {
          url: definition.url,
          transport: definition.transport === 'http' ? undefined : definition.transport,
          headers: filled(definition.headers),
        };
  return { ...reach, timeout: definition.timeout, extras: filled(definition.extras) };
}

/** Leaves out every default, so that a plain remote server is its URL, targets and date. */
export function toLocked({ definition, route, enabled, targets, addedAt, plain, allowInsecure }: Server): LockedServer {
  const locked: Record<string, unknown> = {
    ...spellDefinition(definition),
    allowInsecure: (allowInsecure && definition.transport !== 'stdio') || undefined,
    plain: filled(plain),
    route: route === 'direct' ? undefined : route,
    enabled: enabled ? undefined : false,
    targets,
    addedAt,
  };
  return Object.fromEntries(Object.entries(locked).filter(([, value]) => value !== undefined)) as LockedServer;
}

/** `mcp-lock.json`. People edit it too, so it is changed entry by entry, like a provider's file. */
export class Lock {
  readonly #servers = new Map<string, Server>();
  readonly #file: EntryFile;

  constructor(draft: Draft, path: string, isPrivate: boolean) {
    const seed = `{\n  "schemaVersion": ${VERSION},\n  "servers": {}\n}\n`;
    this.#file = draft.open(path, { format: 'jsonc', sorted: true, isPrivate, seed });
    checkVersion(path, this.#file.get(['schemaVersion']));
    if (this.#file.get(['servers']) === undefined) throw invalid(path, 'it has no "servers"');
    const problems: Failure[] = [];
    for (const [name, locked] of Object.entries(this.#file.members(['servers']))) {
      const problem = STORED_NAME.test(name) ? problemIn(name, locked) : 'a server has an invalid name';
      if (problem) problems.push(invalid(path, problem));
      else this.#servers.set(name, fromLocked(locked as LockedServer));
    }
    throwAll(problems);
  }

  get path(): string {
    return this.#file.path;
  }

  get exists(): boolean {
    return this.#file.bytes !== undefined;
  }

  names(): string[] {
    return [...this.#servers.keys()];
  }

  get(name: string): Server | undefined {
    return this.#servers.get(name);
  }

  set(name: string, server: Server | undefined): void {
    if (server) this.#servers.set(name, server);
    else this.#servers.delete(name);
    this.#file.set(['servers', name], server && (toLocked(server) as JsonObject));
  }
}

/** Names the key at fault, never its value. */
function problemIn(name: string, locked: unknown): string | undefined {
  if (!isRecord(locked)) return `${name} is not an object`;
  const [issue] = v.safeParse('command' in locked ? stdio : remote, locked, { abortEarly: true }).issues ?? [];
  // The schema takes a list for a record, and passes over keys such as `constructor`.
  const field = issue ? String(issue.path?.[0]?.key) : ['env', 'headers'].find((key) => !isTexts(locked[key] ?? {}));
  if (!field) return undefined;
  if (issue?.expected === 'never') return `${name} has the key "${field}", which does not belong there`;
  return own(locked, field) === undefined ? `${name} has no "${field}"` : `${name} has an invalid "${field}"`;
}

function isTexts(value: unknown): boolean {
  return isRecord(value) && Object.values(value).every((each) => typeof each === 'string');
}

function invalid(path: string, cause: string): Failure {
  return new Failure(
    'MALFORMED_STATE',
    `Cannot use ${path}: ${cause}.`,
    'Fix the lock, or upgrade agents-pack if a newer version wrote it.',
  );
}
