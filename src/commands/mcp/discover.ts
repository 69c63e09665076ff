import { discover } from '../../operations/adopt/discover.js';
import { discoverView } from '../../views/servers.js';
import { BaseCommand, targetsOf } from '../base.js';
import { agentsFlag, scopeFlag } from '../flags.js';

export class Discover extends BaseCommand {
  static override summary = 'Find the servers that agents-pack does not manage';
  static override description = 'Changes nothing, and hides literal secrets.';
  static override examples = [{ description: 'Look in every agent and scope', command: 'agents-pack mcp discover' }];
  static override flags = { ...agentsFlag('The agents to look in'), ...scopeFlag };

  async run(): Promise<void> {
    const { flags } = await this.parse(Discover);
    this.terminal.result(discover(this.workspace(), { scope: flags.scope, ...targetsOf(flags) }), discoverView);
  }
}
