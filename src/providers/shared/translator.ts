import path from 'node:path';
import { cwdOf, type Definition, type Transport } from '../../model/definition.js';
import { Failure } from '../../model/errors.js';
import { isRecord, type JsonObject, own, same } from '../../model/json.js';
import type { Entry, Provider } from '../provider.js';
import { fromDialect, readText, type Speaker, toDialect } from './dialects.js';
import { type CoreKeys, isEmpty, USUAL_KEYS } from './fields.js';
import { describeField, UnsupportedEntry, type WayOut } from './unsupported.js';

/** How one provider lays out an entry. `write` and `read` see texts in its dialect, and leave extras alone. */
export interface Shape extends Speaker {
  title: string;
  transports: readonly Transport[];
  /** What to add to `--guard`, where that alone may not be enough. */
  guardNeeds?: string;
  coreKeys?: CoreKeys;
  /** Given when it honours an entry's `cwd`. `root` is its reference to the project's root, if it has one. */
  cwd?: { root?: string };
  /** Settings that mean the same as leaving them out. */
  implied?: JsonObject;
  /** Moves what a dialect cannot say out of the definition, into keys of the entry. */
  lift?(definition: Definition): [rest: Definition, keys: Entry];
  /** The inverse of `lift`. */
  lower?(definition: Definition, entry: Entry): Definition;
  write(definition: Definition): Entry;
  read(entry: Entry): Definition;
  /** Throws for a definition that the agent would load, but not honour. */
  checkDefinition?(definition: Definition): void;
  /** Throws for extras that the agent would choke on. */
  checkExtras?(extras: JsonObject, transport: Transport): void;
}

const TRANSPORT_NAMES = { stdio: 'stdio', http: 'HTTP', sse: 'SSE', ws: 'WebSocket' };

/** Gives a provider its `encode` and `decode`, with all that they do alike for every agent. */
export function translator(shape: Shape): Pick<Provider, 'id' | 'title' | 'encode' | 'decode' | 'readCwd'> {
  const { id, title, guardNeeds } = shape;
  const hints: Record<WayOut, string> = {
    guard: `Use --guard${guardNeeds ? ` (${guardNeeds})` : ''}, or leave ${id} out of --agents.`,
    extras: `Fix extras.${id} in the lock, or leave ${id} out of --agents.`,
    rewrite: `Put a plain value or a variable in its place, or leave ${id} out of --agents.`,
  };
  return {
    id,
    title,
    readCwd:
      shape.cwd &&
      explaining(
        (text: string) => readCwd(shape, text),
        ({ message }) => [`This entry does not work for ${title}: ${message}.`, 'Fix it by hand.'],
      ),
    encode: explaining(
      (definition: Definition) => encode(shape, definition),
      ({ message, wayOut }) => [`${title} cannot take this server: ${message}.`, hints[wayOut]],
    ),
    decode: explaining(
      (entry: unknown) => decode(shape, entry),
      ({ message }) => [
        `This entry does not work for ${title}: ${message}.`,
        'Fix or delete the entry by hand.',
        { reason: message },
      ],
    ),
  };
}

function explaining<T, U>(
  work: (input: T) => U,
  explain: (unsupported: UnsupportedEntry) => [message: string, hint: string, details?: Failure['details']],
): (input: T) => U {
  return (input) => {
    try {
      return work(input);
    } catch (error) {
      throw error instanceof UnsupportedEntry ? new Failure('UNSUPPORTED', ...explain(error)) : error;
    }
  };
}

function encode(shape: Shape, definition: Definition): Entry {
  const { transport } = definition;
  if (!shape.transports.includes(transport)) {
    const remote = shape.transports.includes('http');
    throw new UnsupportedEntry(
      remote ? `it has no ${TRANSPORT_NAMES[transport]} transport` : 'it takes commands only, no URL',
    );
  }
  shape.checkDefinition?.(definition);
  const [rest, lifted] = shape.lift?.(definition) ?? [definition, {}];
  const spelled = toDialect(shape, withRootedCwd(shape, rest), definition);
  const cwd = cwdOf(spelled);
  const entry = { ...shape.write(spelled), ...(cwd !== undefined && { cwd }), ...lifted };
  const extras = definition.extras?.[shape.id];
  if (!extras) return entry;
  const core = Object.keys(extras).find(
    (key) => isCoreKey(shape, transport, key) || (key === 'cwd' && cwd !== undefined),
  );
  if (core) throw new UnsupportedEntry(`its extras hold "${core}", which only the definition may set`, 'extras');
  return { ...entry, ...extrasIn(shape, transport, extras) };
}

/** An agent would take a relative folder from wherever it was started, and so not mean what the guard means. */
function withRootedCwd(shape: Shape, definition: Definition): Definition {
  if (definition.transport !== 'stdio' || definition.cwd === undefined) return definition;
  const { cwd } = definition;
  if (!shape.cwd) throw new UnsupportedEntry('it has no setting for the folder that a command starts in');
  if (path.win32.isAbsolute(cwd) || cwd.startsWith('${')) return definition;
  const { root } = shape.cwd;
  if (!root) throw new UnsupportedEntry("its working folder is relative, and it has no way to name the project's root");
  return { ...definition, cwd: cwd === '.' ? root : `${root}/${cwd}` };
}

function readCwd(shape: Shape, text: string): string {
  const cwd = readText(shape, text, describeField('cwd'), []);
  const root = shape.cwd?.root;
  if (cwd === root) return '.';
  return root && cwd.startsWith(`${root}/`) ? cwd.slice(root.length + 1) || '.' : cwd;
}

function decode(shape: Shape, entry: unknown): Definition {
  if (!isRecord(entry)) throw new UnsupportedEntry('it is not an object');
  if (!isJson(entry)) throw new UnsupportedEntry('it holds a date, or a number that JSON cannot hold');
  const fields = entry as Entry;
  const read = fromDialect(shape, shape.read(fields));
  const definition = shape.lower?.(read, fields) ?? read;
  const extras = extrasIn(shape, definition.transport, fields);
  return isEmpty(extras) ? definition : { ...definition, extras: { [shape.id]: extras } };
}

function extrasIn(shape: Shape, transport: Transport, fields: Entry): JsonObject {
  const { stdio, remote } = shape.coreKeys ?? USUAL_KEYS;
  const others = Object.entries(fields).filter(([key]) => !isCoreKey(shape, transport, key));
  if (others.length === 0) return {};
  shape.checkExtras?.(Object.fromEntries(others), transport);
  const saysNothing = ([key, value]: [string, unknown]): boolean =>
    same(value, own(shape.implied, key)) || (isEmpty(value) && (stdio.includes(key) || remote.includes(key)));
  return Object.fromEntries(others.filter((field) => !saysNothing(field)));
}

function isCoreKey({ coreKeys = USUAL_KEYS }: Shape, transport: Transport, key: string): boolean {
  return coreKeys.always.includes(key) || coreKeys[transport === 'stdio' ? 'stdio' : 'remote'].includes(key);
}

function isJson(value: unknown): boolean {
  if (Array.isArray(value) || isRecord(value)) return Object.values(value).every(isJson);
  return value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
}
