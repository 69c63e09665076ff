import { Args } from '@oclif/core';
import { removeSecret, secretIdOf } from '../../../operations/servers/secret.js';
import { BaseCommand } from '../../base.js';
import { changeFlags, nameArg } from '../../flags.js';

export class SecretRemove extends BaseCommand {
  static override summary = "Delete one of a server's secrets from the OS keyring";
  static override examples = [
    { description: 'Delete a secret', command: 'agents-pack mcp secret remove tickets my-token --yes' },
  ];
  static override args = {
    name: nameArg,
    id: Args.string({ description: 'The id in ${input:id}; not needed when there is only one', ignoreStdin: true }),
  };
  static override flags = { ...changeFlags };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(SecretRemove);
    const query = { name: args.name, scope: flags.scope };
    const id = secretIdOf(this.workspace(), query, args.id);
    await this.change(flags, () => removeSecret(query, id));
  }
}
