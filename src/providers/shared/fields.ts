import type { Definition, Transport } from '../../model/definition.js';
import { isRecord, type Json, own } from '../../model/json.js';
import type { Entry } from '../provider.js';
import { UnsupportedEntry } from './unsupported.js';

export function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

export function isEmpty(value: unknown): boolean {
  return value === undefined || ((Array.isArray(value) || isRecord(value)) && Object.keys(value).length === 0);
}

export function textAt(entry: Entry, key: string): string {
  const value = entry[key];
  if (value === undefined) throw new UnsupportedEntry(`it has no "${key}"`);
  if (typeof value !== 'string' || value === '') throw new UnsupportedEntry(`"${key}" is empty or not a string`);
  return value;
}

export function listAt(entry: Entry, key: string): string[] {
  const { [key]: value = [] } = entry;
  if (!isTextList(value)) throw new UnsupportedEntry(`"${key}" is not a list of strings`);
  return value;
}

export function mapAt(entry: Entry, key: string): Record<string, string> {
  const { [key]: value = {} } = entry;
  if (!isRecord(value)) throw new UnsupportedEntry(`"${key}" is not a set of names and values`);
  if (!isTextList(Object.values(value))) throw new UnsupportedEntry(`"${key}" holds a value that is not a string`);
  return value as Record<string, string>;
}

/** Leaves out what is undefined or empty. */
export function compact(fields: Record<string, Json | undefined>): Entry {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value))) as Entry;
}

/** What each value of an entry's `type` means. */
export type Types = Readonly<Record<string, Transport>>;

export const USUAL_TYPES: Types = { stdio: 'stdio', http: 'http', sse: 'sse' };

/** The transport that an entry names, else the one that its fields imply. */
export function transportOf(entry: Entry, types: Types, urlKey = 'url', typeKey = 'type'): Transport {
  const [hasCommand, hasUrl] = [entry.command !== undefined, entry[urlKey] !== undefined];
  if (hasCommand && hasUrl) throw new UnsupportedEntry(`it has both "command" and "${urlKey}"`);
  if (!hasCommand && !hasUrl) throw new UnsupportedEntry(`it has neither "command" nor "${urlKey}"`);
  const type = entry[typeKey];
  if (type === undefined) return hasUrl ? 'http' : 'stdio';
  const transport = typeof type === 'string' ? own(types, type) : undefined;
  if (!transport) throw new UnsupportedEntry(`"${typeKey}" is none of ${Object.keys(types).join(', ')}`);
  return transport;
}

/** The key that holds the URL, for an agent that has an older one beside `url`. */
export function urlKeyOf(entry: Entry, older: string): string {
  if (entry[older] === undefined) return 'url';
  if (entry.url !== undefined && entry.url !== entry[older])
    throw new UnsupportedEntry(`"url" and "${older}" disagree`);
  return older;
}

/** Reads the fields that most agents share. */
export function readUsual(entry: Entry, transport: Transport, urlKey = 'url'): Definition {
  return transport === 'stdio'
    ? { transport, command: textAt(entry, 'command'), args: listAt(entry, 'args'), env: mapAt(entry, 'env') }
    : { transport, url: textAt(entry, urlKey), headers: mapAt(entry, 'headers') };
}

/** The inverse of `readUsual`, with a `type` when one is given. */
export function writeUsual(definition: Definition, type?: string): Entry {
  return definition.transport === 'stdio'
    ? compact({ type, command: definition.command, args: definition.args, env: definition.env })
    : compact({ type, url: definition.url, headers: definition.headers });
}

/** The keys that a definition's own fields take up in an entry, and that extras therefore cannot. */
export interface CoreKeys {
  always: readonly string[];
  stdio: readonly string[];
  remote: readonly string[];
}

export const USUAL_KEYS: CoreKeys = { always: ['type', 'command', 'url'], stdio: ['args', 'env'], remote: ['headers'] };

/** An agent ignores the other transport's fields, so they are kept as extras. They cannot follow to the guard. */
export const STRAY_KEYS = [...USUAL_KEYS.stdio, ...USUAL_KEYS.remote];
