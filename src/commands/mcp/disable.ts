import { disable } from '../../operations/servers/disable.js';
import { BaseCommand, targetsOf } from '../base.js';
import { agentsFlag, changeFlags, nameArg } from '../flags.js';

export class Disable extends BaseCommand {
  static override summary = 'Take a server out of its agents, and keep it';
  static override description =
    'Its definition, consent and approval stay. With --scope local, a wider server is turned off for you in this project alone.';
  static override examples = [{ description: 'Turn it off', command: 'agents-pack mcp disable docs --yes' }];
  static override args = { name: nameArg };
  static override flags = { ...agentsFlag('Must cover all its agents'), ...changeFlags };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Disable);
    await this.change(flags, () => disable({ name: args.name, scope: flags.scope, ...targetsOf(flags) }));
  }
}
