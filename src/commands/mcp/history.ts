import { history } from '../../operations/servers/history.js';
import { historyView } from '../../views/servers.js';
import { BaseCommand } from '../base.js';
import { scopeFlag } from '../flags.js';

export class History extends BaseCommand {
  static override summary = "Show the last 20 changes to your locks and this project's";
  static override examples = [{ description: 'Show them, newest first', command: 'agents-pack mcp history' }];
  static override flags = { ...scopeFlag };

  async run(): Promise<void> {
    const { flags } = await this.parse(History);
    this.terminal.result(history(this.workspace(), flags.scope), historyView);
  }
}
