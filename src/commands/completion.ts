import { Args, Command, Flags } from '@oclif/core';
import { write } from '../interactive/terminal.js';
import { usage } from '../model/rules.js';
import { namesToComplete } from '../operations/report/names.js';
import { currentHost } from '../system/host.js';
import { Workspace } from '../workspace/workspace.js';

const SHELLS = ['bash', 'zsh', 'fish'] as const;

export class Completion extends Command {
  static override summary = 'Print a completion script for bash, zsh or fish';
  static override description =
    'It completes commands, flags, their values, agents and the names of your servers. Its first lines say how to load it.';
  static override usage = 'completion bash|zsh|fish';
  static override examples = [{ description: 'Print the script for bash', command: 'agents-pack completion bash' }];
  static override args = { shell: Args.string({ description: 'Your shell', options: [...SHELLS], ignoreStdin: true }) };
  static override flags = {
    names: Flags.option({ options: ['managed', 'unmanaged'] as const, hidden: true, summary: 'For the scripts' })(),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Completion);
    if (flags.names) {
      const names = namesToComplete(new Workspace(currentHost(this.config.root)), flags.names);
      return write('stdout', names.map((name) => `${name}\n`).join(''));
    }
    const shell = SHELLS.find((each) => each === args.shell);
    if (!shell) throw usage('The shell is missing.', 'Name bash, zsh or fish, as in: agents-pack completion bash');
    const { completionTable } = await import('./shells/table.js');
    const scripts = { ...(await import('./shells/posix.js')), ...(await import('./shells/fish.js')) };
    write('stdout', scripts[shell](completionTable(this.config)));
  }
}
