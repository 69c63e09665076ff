import { saveAndGuide } from '../../interactive/guided.js';
import { buildDefinition } from '../../model/input.js';
import { add } from '../../operations/add.js';
import { BaseCommand, modeOf } from '../base.js';
import { nameArg, serverFlags } from '../flags.js';
import { inputOf, optionsOf, splitArgv } from '../server-argv.js';

export class Add extends BaseCommand {
  static override summary = 'Add a server to your agents';
  static override description =
    'A URL is written to every agent at once. A command is saved off, and runs behind the guard once you have consented to it and approved its tools. Repeating an add changes nothing.';
  static override usage = 'mcp add NAME [URL | [--] COMMAND [ARG...]] [FLAGS]';
  static override examples = [
    {
      description: 'Preview a hosted server',
      command: 'agents-pack mcp add docs --url https://example.com/mcp --dry-run',
    },
    {
      description: 'Add one that takes a token from the environment',
      command: "agents-pack mcp add api https://example.com/api --header 'Authorization: Bearer ${TOKEN}' --yes",
    },
    {
      description: 'Save a command, to be reviewed before it runs',
      command: 'agents-pack mcp add browser -- npx -y @playwright/mcp',
    },
  ];
  static override args = { name: nameArg };
  static override flags = { ...serverFlags };

  async run(): Promise<void> {
    const split = splitArgv(this.argv, { ...Add.flags, ...Add.baseFlags });
    const { args, flags } = await this.parse(Add, split.ours);
    const definition = buildDefinition(inputOf(flags, split));
    const options = await optionsOf(this.terminal, args.name, flags);
    const query = { name: args.name, scope: flags.scope ?? 'user' };
    await saveAndGuide(
      this.terminal,
      (adjustment) => add(definition, { ...options, ...adjustment }),
      modeOf(flags),
      query,
    );
  }
}
