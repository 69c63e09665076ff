import { Flags } from '@oclif/core';
import { remove } from '../../operations/servers/remove.js';
import { BaseCommand, targetsOf } from '../base.js';
import { agentsFlag, changeFlags, nameArg } from '../flags.js';

export class Remove extends BaseCommand {
  static override summary = 'Remove a server from its agents and the lock';
  static override description =
    'Its consent, approval, secrets and login go too. An entry that agents-pack does not manage is never removed.';
  static override examples = [
    { description: 'See what would go', command: 'agents-pack mcp remove docs --dry-run' },
    { description: 'Remove it', command: 'agents-pack mcp remove docs --yes' },
  ];
  static override args = { name: nameArg };
  static override flags = {
    force: Flags.boolean({ summary: 'Also remove entries that were edited by something else' }),
    ...agentsFlag('Remove it from these agents only'),
    ...changeFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Remove);
    await this.change(flags, () =>
      remove({ name: args.name, scope: flags.scope, force: flags.force, ...targetsOf(flags) }),
    );
  }
}
