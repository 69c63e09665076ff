// Codex expands nothing. It has keys that name a variable instead, each good for one use.
import type { Definition, RemoteDefinition, StdioDefinition } from '../model/definition.js';
import { isRecord, type Json } from '../model/json.js';
import { type Part, parseText, variableReference } from '../model/references.js';
import type { Entry } from './provider.js';
import { escapeLiteral, isVariableName } from './shared/dialects.js';
import { compact, mapAt, textAt } from './shared/fields.js';
import { describeField, noDefaults, UnsupportedEntry } from './shared/unsupported.js';

export function lift(definition: Definition): [Definition, Entry] {
  return definition.transport === 'stdio' ? liftEnv(definition) : liftHeaders(definition);
}

export function lower(definition: Definition, entry: Entry): Definition {
  return definition.transport === 'stdio' ? lowerEnv(definition, entry) : lowerHeaders(definition, entry);
}

function liftEnv(definition: StdioDefinition): [Definition, Entry] {
  const forwarded: string[] = [];
  const literal: [string, string][] = [];
  for (const [key, text] of Object.entries(definition.env)) {
    const where = describeField('env', key);
    const variable = wholeVariable(parseText(text), where);
    if (variable === undefined) literal.push([key, text]);
    else if (variable === key) forwarded.push(key);
    else throw new UnsupportedEntry(`${where} comes from another variable, and it cannot rename one`);
  }
  return [{ ...definition, env: Object.fromEntries(literal) }, compact({ env_vars: forwarded.sort() })];
}

function liftHeaders(definition: RemoteDefinition): [Definition, Entry] {
  const literal: [string, string][] = [];
  const named: [string, string][] = [];
  let bearer: string | undefined;
  for (const [header, text] of withoutRepeats(Object.entries(definition.headers))) {
    const where = describeField('headers', header);
    const parts = parseText(text);
    const isBearer = header.toLowerCase() === 'authorization' && parts[0] === 'Bearer ';
    const variable = wholeVariable(isBearer ? parts.slice(1) : parts, where);
    if (variable === undefined) literal.push([header, text]);
    else if (isBearer) bearer = variable;
    else named.push([header, variable]);
  }
  const keys = compact({ bearer_token_env_var: bearer, env_http_headers: Object.fromEntries(named) });
  return [{ ...definition, headers: Object.fromEntries(literal) }, keys];
}

/** The variable that makes up a whole text. Undefined when it names none. */
function wholeVariable(parts: Part[], where: string): string | undefined {
  const reference = parts.find((part) => typeof part !== 'string');
  const isOwn = reference?.kind === 'native' && reference.provider === 'codex';
  if (reference?.kind !== 'variable' && !isOwn) return undefined;
  if (parts.length > 1)
    throw new UnsupportedEntry(`${where} joins a reference to other text, and it takes whole variables only`);
  if (reference.kind === 'native') return reference.body;
  if (reference.fallback !== undefined) throw noDefaults(where);
  return reference.name;
}

function lowerEnv(definition: StdioDefinition, { env_vars: listed = [] }: Entry): Definition {
  if (!Array.isArray(listed)) throw new UnsupportedEntry('"env_vars" is not a list');
  const forwarded = listed.map(forwardedName).map((name) => [name, referenceTo(name)]);
  // As in Codex, a value in `env` wins over a forwarded one.
  const env = { ...Object.fromEntries(forwarded), ...definition.env };
  // The arguments were escaped before the forwarded variables were known. References to those are passed on.
  const args = definition.args.map((arg) =>
    escapeLiteral(parseText(arg, Object.keys(definition.env)).join(''), Object.keys(env)),
  );
  return { ...definition, args, env };
}

function forwardedName(item: Json): string {
  const { name, source = 'local' } = isRecord(item) ? (item as Entry) : { name: item };
  if (typeof name === 'string' && source === 'local') return name;
  throw new UnsupportedEntry('"env_vars" holds something other than the name of a variable on this machine');
}

function lowerHeaders(definition: RemoteDefinition, entry: Entry): Definition {
  const headers = Object.entries(definition.headers);
  for (const [header, name] of Object.entries(mapAt(entry, 'env_http_headers'))) {
    headers.push([header, referenceTo(name)]);
  }
  if (entry.bearer_token_env_var !== undefined) {
    headers.push(['Authorization', `Bearer ${referenceTo(textAt(entry, 'bearer_token_env_var'))}`]);
  }
  return { ...definition, headers: Object.fromEntries(withoutRepeats(headers)) };
}

/** A name such as `ProgramFiles(x86)` fits no neutral reference, and so stays Codex's own. */
function referenceTo(name: string): string {
  if (!/^[^}]+$/.test(name))
    throw new UnsupportedEntry('it has an expression or nothing where the name of a variable belongs');
  return variableReference(isVariableName(name) ? name : `codex:${name}`);
}

function withoutRepeats(headers: [string, string][]): [string, string][] {
  const names = headers.map(([header]) => header.toLowerCase());
  const repeated = headers.find((_, index) => names.indexOf(names[index] ?? '') < index);
  if (repeated) throw new UnsupportedEntry(`${describeField('headers', repeated[0])} is set twice`);
  return headers;
}
