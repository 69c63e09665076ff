// The many ways to say how a server is reached, `claude mcp add`'s among them.
import type { Interfaces } from '@oclif/core';
import { readSecrets } from '../interactive/secrets.js';
import type { Terminal } from '../interactive/terminal.js';
import { type DefinitionInput, inputFromText, isUrl } from '../model/input.js';
import { usage } from '../model/rules.js';
import type { ServerOptions } from '../operations/servers/add.js';
import { targetsOf } from './base.js';
import type { serverFlags } from './flags.js';

type ServerFlags = Interfaces.InferredFlags<typeof serverFlags>;
type FlagTable = Readonly<Record<string, { char?: string; type: string }>>;

export interface ServerArgv {
  /** The name and our own flags, for oclif. */
  ours: string[];
  /** The URL or the command, from bare words. */
  bare: DefinitionInput;
  /** The values of `--arg`. */
  args?: string[];
}

/** Takes the server's words out before oclif sees them: it would reorder repeated ones, and refuse `--arg=-e`. */
export function splitArgv(argv: readonly string[], flags: FlagTable): ServerArgv {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const rest = argv.slice(0, end);
  const [ours, words, args]: [string[], string[], string[]] = [[], [], []];
  let named = false;
  let flagAfterWords = false;
  let list: string | undefined;
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, long, short, attached] = /^(?:--([\w-]+)(?==|$)|-(\w))(.*)$/s.exec(word) ?? [];
    const [name, flag] =
      Object.entries(flags).find(([each, { char }]) => each === long || (short && char === short)) ?? [];
    const inCommand = words.length > 0 && !isUrl(words[0] ?? '');
    if (flag) {
      const value = flag.type === 'boolean' || attached ? [] : rest.splice(0, 1);
      if (name === 'arg') args.push(value[0] ?? attached?.slice(1) ?? '');
      else ours.push(word, ...value);
      flagAfterWords ||= inCommand;
      list = name;
    } else if ((list === 'env' && /^\w+=/.test(word)) || (list === 'header' && /^[\w-]+:(?!\/\/)/.test(word))) {
      // Claude Code takes several values after one flag.
      ours.push(`--${list}`, word);
    } else if (!inCommand && (word.startsWith('-') || !named)) {
      named ||= !word.startsWith('-');
      ours.push(word);
    } else if (flagAfterWords) {
      throw usage(
        "It is unclear which flags are the server's own.",
        'Put "--" before its command, and our flags before that.',
      );
    } else {
      words.push(word);
      list = undefined;
    }
  }
  const after = argv.slice(end + 1);
  if (!named && after.length > 0) ours.push(...after.splice(0, 1));
  return { ours, bare: bareInput([...words, ...after], after.length > 0), args: args.length > 0 ? args : undefined };
}

function bareInput([first, ...more]: readonly string[], wordByWord: boolean): DefinitionInput {
  if (first === undefined) return {};
  if (isUrl(first) && more.length > 0) {
    throw usage('There are more words after the URL.', "Give a header as --header 'Name: value', in quotes.");
  }
  return isUrl(first) || (more.length === 0 && !wordByWord) ? inputFromText(first) : { command: first, args: more };
}

export function inputOf(flags: ServerFlags, { bare, args }: ServerArgv): DefinitionInput {
  if (Object.keys(bare).length > 0 && (flags.url !== undefined || flags.command !== undefined)) {
    throw usage(
      'The server is given twice: by a flag, and by bare words.',
      'Give one of them. Each argument of --command takes an --arg.',
    );
  }
  const oauth = Object.entries({ clientId: flags['client-id'], callbackPort: flags['callback-port'] }).filter(
    ([, value]) => value,
  );
  return {
    url: flags.url ?? bare.url,
    command: flags.command ?? bare.command,
    args: bare.args ? [...bare.args, ...(args ?? [])] : args,
    transport: flags.transport,
    env: flags.env,
    headers: flags.header,
    timeout: flags.timeout,
    extras:
      oauth.length > 0
        ? { claude: { oauth: Object.fromEntries(oauth) as Record<string, string | number> } }
        : undefined,
  };
}

export async function optionsOf(terminal: Terminal, name: string, flags: ServerFlags): Promise<ServerOptions> {
  const ids = flags.secret ?? [];
  return {
    name,
    scope: flags.scope,
    ...targetsOf(flags),
    route: flags.guard ? 'guarded' : flags.direct ? 'direct' : undefined,
    plain: flags.plain,
    allowInsecure: flags['allow-insecure'],
    verify: flags.verify,
    secrets: flags['dry-run'] ? new Map(ids.map((id) => [id, ''])) : await readSecrets(terminal, ids),
  };
}
