import { loadHelpClass } from '@oclif/core';
import { usage } from '../../model/rules.js';
import { BaseCommand } from '../base.js';

export class Console extends BaseCommand {
  static override summary = 'Keep MCP servers right in every coding agent';
  static override description = 'In a terminal, this opens the console. Elsewhere it prints this help.';
  static override examples = [{ description: 'Open the console', command: 'agents-pack mcp' }];

  async run(): Promise<void> {
    await this.parse(Console);
    if (this.terminal.json) throw usage('The console has no --json.', 'Use: agents-pack mcp status --json');
    if (!this.terminal.canAsk) return new (await loadHelpClass(this.config))(this.config).showHelp(['mcp']);
    const { runConsole } = await import('../../interactive/console.js');
    await runConsole(this.terminal);
  }
}
