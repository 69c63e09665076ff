// From the flags of `add` and `update` to what the operations take.

import type { Interfaces } from '@oclif/core';
import { readSecrets } from '../interactive/secrets.js';
import type { Terminal } from '../interactive/terminal.js';
import type { DefinitionInput } from '../model/input.js';
import { filled } from '../model/json.js';
import { usage } from '../model/rules.js';
import type { ServerOptions } from '../planning/define.js';
import { targetsOf } from './base.js';
import type { serverFlags } from './flags.js';
import type { ServerArgv } from './split-argv.js';

type ServerFlags = Interfaces.InferredFlags<typeof serverFlags>;
export function inputOf(flags: ServerFlags, { bare, args }: ServerArgv): DefinitionInput {
  if (Object.keys(bare).length > 0 && (flags.url !== undefined || flags.command !== undefined)) {
    throw usage(
      'The server is given twice: by a flag, and by bare words.',
      'Give one of them. Each argument of --command takes an --arg.',
    );
  }
  const oauth = Object.entries({
    clientId: flags['client-id'],
    clientSecret: flags['client-secret'],
    callbackPort: flags['callback-port'],
    scopes: flags['oauth-scopes'],
    issuer: flags.issuer,
    clientCredentials: flags['client-credentials'],
  }).filter(([, value]) => value);
  return {
    url: flags.url ?? bare.url,
    command: flags.command ?? bare.command,
    args: bare.args ? [...bare.args, ...(args ?? [])] : args,
    transport: flags.transport,
    env: flags.env,
    cwd: flags.cwd,
    headers: flags.header,
    timeout: flags.timeout,
    oauth: filled(Object.fromEntries(oauth)),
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
