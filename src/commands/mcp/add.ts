import { Flags } from '@oclif/core';
import { saveAndGuide } from '../../interactive/guided.js';
import { type Adjustment, adjusted } from '../../interactive/ways-out.js';
import { buildDefinition } from '../../model/input.js';
import { usage } from '../../model/rules.js';
import { add } from '../../operations/servers/add.js';
import type { Change } from '../../planning/plan.js';
import { BaseCommand, modeOf } from '../base.js';
import { optionalNameArg, serverFlags } from '../flags.js';
import { inputOf, optionsOf } from '../server-options.js';
import { splitArgv } from '../split-argv.js';

export class Add extends BaseCommand {
  static override summary = 'Add a server to your agents';
  static override description =
    'A URL is written to every agent at once. A command is saved off, and runs behind the guard once you have consented to it and approved its tools. Repeating an add changes nothing.';
  static override usage = [
    'mcp add NAME [URL | [--] COMMAND [ARG...]] [FLAGS]',
    'mcp add [NAME] --from-json FILE [FLAGS]',
  ];
  static override examples = [
    {
      description: 'Preview a hosted server',
      command: 'agents-pack mcp add docs --url https://example.com/mcp --dry-run',
    },
    {
      description: 'Add one that takes a token from the environment',
      command: "agents-pack mcp add api https://example.com/api -H 'X-Key: ${KEY}' --yes",
    },
    {
      description: 'Save a command, to be reviewed before it runs',
      command: 'agents-pack mcp add browser -- npx -y @playwright/mcp',
    },
    {
      description: "Preview a vendor's snippet, given as a file, as - or as itself",
      command: 'agents-pack mcp add --from-json snippet.json --dry-run',
    },
  ];
  static override args = { name: optionalNameArg };
  static override flags = {
    'from-json': Flags.string({
      helpValue: 'FILE',
      summary: 'The snippet that a README prints; "-" for standard input. NAME picks or renames its server',
    }),
    ...serverFlags,
  };

  async run(): Promise<void> {
    const { terminal } = this;
    const split = splitArgv(terminal.host, this.argv, { ...Add.flags, ...Add.baseFlags });
    const { args, flags } = await this.parse(Add, split.ours);
    const input = inputOf(flags, split);
    const source = flags['from-json'];
    const save = (name: string, change: (adjustment: Adjustment) => Change): Promise<void> =>
      saveAndGuide(terminal, change, modeOf(flags), { name, scope: flags.scope ?? 'user' });

    if (source !== undefined) {
      if (source === '-' && flags.secret && !terminal.canAsk) {
        throw usage('Standard input cannot hold both the snippet and a secret.', 'Give --from-json a file.');
      }
      const { completeSnippet, pickFromSnippet } = await import('../../interactive/snippet.js');
      const pasted = await pickFromSnippet(terminal, source, args.name);
      const options = { ...(await optionsOf(terminal, pasted.name, flags)), dryRun: flags['dry-run'] };
      return save(pasted.name, await completeSnippet(terminal, pasted, input, options));
    }
    if (args.name === undefined) throw usage('The name is missing.', 'See: agents-pack mcp add --help');
    const definition = buildDefinition(input);
    const options = await optionsOf(terminal, args.name, flags);
    return save(args.name, (adjustment) => add(definition, adjusted(options, adjustment)));
  }
}
