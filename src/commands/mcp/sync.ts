import { Flags } from '@oclif/core';
import { sync } from '../../operations/servers/sync.js';
import { BaseCommand, targetsOf } from '../base.js';
import { agentsFlag, changeFlags, optionalNameArg, unavailableFlag } from '../flags.js';

export class Sync extends BaseCommand {
  static override summary = 'Make the agents match the lock';
  static override description =
    'Fixes what is missing or outdated, and stops on an entry that something else has changed.';
  static override examples = [
    { description: 'Restore every server from the lock', command: 'agents-pack mcp sync --yes' },
    { description: 'Overwrite a hand edit', command: 'agents-pack mcp sync docs --force --yes' },
  ];
  static override args = { name: optionalNameArg };
  static override flags = {
    force: Flags.boolean({ summary: 'Overwrite entries of ours that were edited by something else' }),
    ...agentsFlag('Fix these agents only'),
    ...unavailableFlag,
    ...changeFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Sync);
    await this.change(flags, (adjustment) =>
      sync({ name: args.name, scope: flags.scope, force: flags.force, ...targetsOf(flags), ...adjustment }),
    );
  }
}
