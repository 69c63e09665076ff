import { get } from '../../operations/report/get.js';
import { getView } from '../../views/servers.js';
import { BaseCommand } from '../base.js';
import { nameArg, scopeFlag } from '../flags.js';

export class Get extends BaseCommand {
  static override summary = 'Show one server in full';
  static override description = 'References are shown as written, never expanded.';
  static override examples = [{ description: 'Show a server', command: 'agents-pack mcp get docs' }];
  static override args = { name: nameArg };
  static override flags = { ...scopeFlag };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Get);
    this.terminal.result(get(this.workspace(), { name: args.name, scope: flags.scope }), getView);
  }
}
