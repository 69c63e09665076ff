import { Flags } from '@oclif/core';
import { undo } from '../../operations/servers/undo.js';
import { BaseCommand, targetsOf } from '../base.js';
import { changeFlags, unavailableFlag } from '../flags.js';

export class Undo extends BaseCommand {
  static override summary = 'Reverse the last change';
  static override description =
    'An ordinary plan, which stops on drift. It brings back entries that were overwritten, less their secrets, but not the consent or approval of a server that was removed.';
  static override examples = [{ description: 'See what it would do', command: 'agents-pack mcp undo --dry-run' }];
  static override flags = {
    skip: Flags.boolean({ summary: 'Forget the last change without reversing it' }),
    ...unavailableFlag,
    ...changeFlags,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Undo);
    await this.change(flags, (adjustment) =>
      undo({ scope: flags.scope, skip: flags.skip, ...targetsOf(flags), ...adjustment }),
    );
  }
}
