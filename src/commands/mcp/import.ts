import { Flags } from '@oclif/core';
import { type Adjustment, adjusted } from '../../interactive/ways-out.js';
import { importAll, importOne } from '../../operations/adopt/import.js';
import type { Change } from '../../planning/plan.js';
import { BaseCommand, checkNameOrAll, fromOf, modeOf, targetsOf } from '../base.js';
import { agentsFlag, changeFlags, optionalNameArg, unavailableFlag, valueFlags } from '../flags.js';

export class Import extends BaseCommand {
  static override summary = 'Adopt an entry, or accept a hand edit';
  static override description =
    'The entry keeps its bytes, unless a literal secret in it must give way to a reference.';
  static override examples = [
    { description: 'Adopt every server in your own files', command: 'agents-pack mcp import --all --yes' },
    {
      description: "Keep Claude Code's version of a server",
      command: 'agents-pack mcp import docs --from claude --yes',
    },
  ];
  static override args = { name: optionalNameArg };
  static override flags = {
    all: Flags.boolean({
      summary: 'Import every unmanaged server of one scope, and list those that cannot be',
      exclusive: ['as', 'env', 'header'],
    }),
    from: Flags.string({ helpValue: 'AGENT', summary: 'The agent whose entry counts' }),
    as: Flags.string({ helpValue: 'NAME', summary: 'Import it under another name' }),
    guard: Flags.boolean({ summary: 'Put it behind the guard, and move its literal secrets into the keyring' }),
    direct: Flags.boolean({
      summary: "Let agents run the entry's command themselves, in place of the managed one",
      exclusive: ['guard', 'all'],
    }),
    ...valueFlags,
    ...agentsFlag('Also copy it to these agents'),
    ...unavailableFlag,
    ...changeFlags,
  };

  async run(): Promise<void> {
    const {
      args: { name },
      flags,
    } = await this.parse(Import);
    checkNameOrAll(name, flags.all);
    const { scope, as, guard: toKeyring, env, header: headers, plain } = flags;
    const asked = {
      route: flags.direct ? ('direct' as const) : undefined,
      scope,
      from: fromOf(flags),
      as,
      toKeyring,
      env,
      headers,
      plain,
      allowInsecure: flags['allow-insecure'],
      ...targetsOf(flags),
    };
    const change = (adjustment: Adjustment): Change => {
      const options = adjusted(asked, adjustment);
      return name === undefined ? importAll(options) : importOne({ name, scope }, options);
    };
    if (name === undefined || !toKeyring) return this.change(flags, change);
    await (await import('../../interactive/guided.js')).guardAndGuide(this.terminal, change, modeOf(flags));
  }
}
