import { Command, loadHelpClass } from '@oclif/core';
import { report } from './report.js';

export class Help extends Command {
  static override summary = 'Show the help of a command';
  static override usage = 'help [COMMAND...]';
  static override examples = [{ description: 'Read how to add a server', command: 'agents-pack help mcp add' }];
  static override strict = false;

  async run(): Promise<void> {
    const words = (await this.parse(Help)).argv.map(String);
    const { config } = this;
    try {
      await new (await loadHelpClass(config))(config).showHelp(words);
    } catch (error) {
      // Reported as if these words had been typed alone, so that a slip gets the same "did you mean".
      report(error, words, Object.fromEntries(config.commands.map((command) => [command.id, command])), config.root);
    }
  }
}
