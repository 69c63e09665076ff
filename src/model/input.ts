import type { Definition, OAuthSettings, RemoteDefinition, StdioDefinition, Transport } from './definition.js';
import { filled, type JsonObject, merged, omit, own } from './json.js';
import { variableReference } from './references.js';
import { usage } from './rules.js';

/** A definition, or a change to one, as a person types it. */
export interface DefinitionInput {
  url?: string;
  command?: string;
  args?: string[];
  transport?: Transport;
  /** `K=V`, or `K` for `K=${K}`. */
  env?: string[];
  /** `Name: value`. */
  headers?: string[];
  cwd?: string;
  unsetCwd?: boolean;
  unsetEnv?: string[];
  unsetHeaders?: string[];
  oauth?: OAuthSettings;
  unsetOAuth?: boolean;
  timeout?: number;
  extras?: Definition['extras'];
}

export function isUrl(text: string): boolean {
  // A reference hides the scheme, so its variable's name has to tell.
  return /^[a-z][a-z0-9+.-]*:\/\/|^\$\{(?:\w*_)?(?:UR[LI]|ENDPOINT)(?:\}|:-)/i.test(text);
}

/** Whether a "program" is really a program and its arguments, as opposed to a path with spaces. */
export function isCommandLine(command: string): boolean {
  return /^[^\s/\\]+\s/.test(command);
}

export function transportOf(url: string): 'http' | 'ws' {
  return /^wss?:/i.test(url) ? 'ws' : 'http';
}

/** Splits at spaces and quotes and at nothing else: no shell is involved, and a Windows path keeps its backslashes. */
export function splitCommand(line: string): string[] {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(line.replace(quoted, ''))) {
    throw usage(
      'The command has a quote that is never closed.',
      'Close it, or give the command word by word after "--".',
    );
  }
  return (line.match(/(?:[^\s"']+|"[^"]*"|'[^']*')+/g) ?? []).map((word) => word.replace(quoted, '$1$2'));
}

/** A URL or a command line, given as one text. */
export function inputFromText(text: string): DefinitionInput {
  if (isUrl(text)) return { url: text };
  if (/^\s*\{/.test(text)) {
    throw usage(
      'That is JSON, not a URL or a command.',
      'Only "add --from-json" takes a snippet. Otherwise give --url, or --command and --arg.',
    );
  }
  if (/^(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+|\/)\S*$/.test(text)) {
    throw usage('That looks like a URL without its scheme.', 'Start it with https://, or with ./ if it is a program.');
  }
  const [command = '', ...args] = splitCommand(text);
  return { command, args };
}

/** Makes a definition from `input` alone, or changes those parts of `base` that `input` names. */
export function buildDefinition(input: DefinitionInput, base?: Definition): Definition {
  if (input.url !== undefined && input.command !== undefined) {
    throw usage('A server has a URL or a command, not both.', 'Give one of them.');
  }
  const hosted = input.url !== undefined || (input.command === undefined && base?.transport !== 'stdio');
  const reach = hosted
    ? buildRemote(input, base?.transport === 'stdio' ? undefined : base)
    : buildStdio(input, base?.transport === 'stdio' ? base : undefined);
  const extras = { ...base?.extras };
  for (const [id, added] of Object.entries(input.extras ?? {}) as [keyof typeof extras, JsonObject][]) {
    extras[id] = merged(extras[id], added) as JsonObject;
  }
  return {
    ...reach,
    timeout: input.timeout ?? base?.timeout,
    extras: filled(extras),
  };
}

function buildRemote(input: DefinitionInput, base: RemoteDefinition | undefined): RemoteDefinition {
  const url = input.url ?? base?.url;
  if (url === undefined) {
    throw usage('Say how to reach the server.', 'Give --url https://example.com/mcp, or a command after "--".');
  }
  if (input.transport === 'stdio' || input.args || input.env?.length || input.unsetEnv?.length) {
    throw usage(
      'Arguments, variables and the stdio transport belong to a command, not to a URL.',
      "To send a value to a URL, use --header 'Name: value'.",
    );
  }
  if (input.cwd !== undefined || input.unsetCwd) {
    throw usage('A working folder belongs to a command, not to a URL.', 'Leave it out.');
  }
  let headers = base?.headers ?? {};
  const spellings = (name: string): string[] =>
    Object.keys(headers).filter((key) => key.toLowerCase() === name.toLowerCase());
  for (const name of input.unsetHeaders ?? []) headers = omit(headers, spellings(name));
  for (const [name, value] of pairs(input.headers, parseHeader, (key) => key.toLowerCase())) {
    headers = { ...omit(headers, spellings(name)), [name]: value };
  }
  const staysSse = base?.transport === 'sse' && transportOf(url) === 'http';
  const kept = input.url === undefined || staysSse ? base?.transport : undefined;
  const oauth = filled({ ...(input.unsetOAuth ? {} : base?.oauth), ...input.oauth });
  return { transport: input.transport ?? kept ?? transportOf(url), url, headers, ...(oauth && { oauth }) };
}

function buildStdio(input: DefinitionInput, base: StdioDefinition | undefined): StdioDefinition {
  if ((input.transport ?? 'stdio') !== 'stdio' || input.headers?.length || input.unsetHeaders?.length) {
    throw usage(
      'Headers and the http, sse and ws transports belong to a URL, not to a command.',
      'Give a whole URL, such as https://example.com/mcp; or pass values to the command with --env.',
    );
  }
  if (input.oauth || input.unsetOAuth) {
    throw usage('OAuth settings belong to a URL, not to a command.', 'Pass credentials to the command with --env.');
  }
  if (/^\w+=/.test(input.command ?? '')) {
    throw usage(
      'The command starts with a variable, which only a shell would understand.',
      'Give it as --env NAME=value.',
    );
  }
  if (isCommandLine(input.command ?? '')) {
    throw usage(
      'The program and its arguments are in one word.',
      'Give each argument as a word of its own, or with --arg.',
    );
  }
  const env = {
    ...omit(base?.env ?? {}, input.unsetEnv ?? []),
    ...Object.fromEntries(pairs(input.env, parseVariable)),
  };
  const cwd = input.unsetCwd ? undefined : (input.cwd ?? base?.cwd);
  return {
    transport: 'stdio',
    command: input.command ?? base?.command ?? '',
    args: input.args ?? base?.args ?? [],
    env,
    ...(cwd !== undefined && { cwd }),
  };
}

type Pair = [name: string, value: string];

function pairs(
  texts: readonly string[] = [],
  parse: (text: string) => Pair,
  fold = (name: string): string => name,
): Pair[] {
  const parsed = texts.map(parse);
  const last = Object.fromEntries(parsed.map(([name, value]) => [fold(name), value]));
  const repeated = parsed.find(([name, value]) => own(last, fold(name)) !== value);
  if (repeated) throw usage(`${repeated[0]} is given twice, with different values.`, 'Give it once.');
  return parsed;
}

function parseVariable(text: string): Pair {
  const at = text.indexOf('=');
  if (at > 0) return [text.slice(0, at), text.slice(at + 1)];
  if (/^[A-Za-z_]\w*$/.test(text)) return [text, variableReference(text)];
  throw usage('A variable has no valid name.', 'Write it as --env NAME=value, or as --env NAME to pass on your own.');
}

function parseHeader(text: string): Pair {
  const at = text.indexOf(':');
  if (at < 1) throw usage('A header has no name, or no colon after it.', "Write it as --header 'Name: value'.");
  return [text.slice(0, at).trim(), text.slice(at + 1).trim()];
}
