import { Args } from '@oclif/core';
import { readSecrets } from '../../../interactive/secrets.js';
import { secretIdOf, setSecrets } from '../../../operations/servers/secret.js';
import { BaseCommand } from '../../base.js';
import { changeFlags, nameArg } from '../../flags.js';

export class SecretSet extends BaseCommand {
  static override summary = "Keep one of a server's secrets in the OS keyring";
  static override description = 'The value comes from a hidden prompt, or from standard input. No command prints it.';
  static override examples = [{ description: 'Give a secret', command: 'agents-pack mcp secret set tickets my-token' }];
  static override args = {
    name: nameArg,
    id: Args.string({ description: 'The id in ${input:id}; not needed when there is only one', ignoreStdin: true }),
  };
  static override flags = { ...changeFlags };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(SecretSet);
    const query = { name: args.name, scope: flags.scope };
    const id = secretIdOf(this.workspace(), query, args.id);
    const values = flags['dry-run'] ? new Map([[id, '']]) : await readSecrets(this.terminal, [id]);
    await this.change(flags, () => setSecrets(query, values));
  }
}
