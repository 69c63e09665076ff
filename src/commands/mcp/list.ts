import { list } from '../../operations/report/list.js';
import { listView } from '../../views/servers.js';
import { BaseCommand, targetsOf } from '../base.js';
import { agentsFlag, scopeFlag } from '../flags.js';

export class List extends BaseCommand {
  static override summary = 'List the managed servers';
  static override examples = [{ description: 'List them', command: 'agents-pack mcp list' }];
  static override flags = { ...agentsFlag('Only servers in these agents'), ...scopeFlag };

  async run(): Promise<void> {
    const { flags } = await this.parse(List);
    this.terminal.result(list(this.workspace(), { scope: flags.scope, ...targetsOf(flags) }), listView);
  }
}
