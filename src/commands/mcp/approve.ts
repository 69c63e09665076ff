import { Flags } from '@oclif/core';
import { runApprove } from '../../interactive/consent.js';
import { BaseCommand, checkNameOrAll, fromOf, modeOf } from '../base.js';
import { changeFlags, optionalNameArg } from '../flags.js';

export class Approve extends BaseCommand {
  static override summary = "Read a server's whole definition, and consent to it";
  static override description = 'Consent is for this machine and this exact definition. Any change voids it.';
  static override examples = [
    { description: 'Consent to a command', command: 'agents-pack mcp approve browser --yes' },
    {
      description: "Review all of a cloned project's servers",
      command: 'agents-pack mcp approve --all --origin project --dry-run',
    },
  ];
  static override args = { name: optionalNameArg };
  static override flags = {
    all: Flags.boolean({ summary: 'Every server that applies here' }),
    origin: Flags.option({
      options: ['project', 'discovered'] as const,
      summary: "The project's lock, or an entry that is not ours",
    })(),
    from: Flags.string({
      helpValue: 'AGENT',
      summary: 'The agent whose discovered entry counts',
      dependsOn: ['origin'],
    }),
    'keep-secrets': Flags.boolean({
      summary: 'Hand on the secrets that were given for its earlier command line or origin',
    }),
    ...changeFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Approve);
    checkNameOrAll(args.name, flags.all);
    const options = {
      name: args.name,
      scope: flags.scope,
      origin: flags.origin,
      from: fromOf(flags),
      keepSecrets: flags['keep-secrets'],
    };
    await runApprove(this.terminal, options, modeOf(flags));
  }
}
