import { listSecrets } from '../../../operations/servers/secret.js';
import { secretsView } from '../../../views/servers.js';
import { BaseCommand } from '../../base.js';
import { optionalNameArg, scopeFlag } from '../../flags.js';

export class SecretList extends BaseCommand {
  static override summary = 'List which secrets are set, without their values';
  static override examples = [{ description: 'List them', command: 'agents-pack mcp secret list' }];
  static override args = { name: optionalNameArg };
  static override flags = { ...scopeFlag };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(SecretList);
    this.terminal.result(listSecrets(this.workspace(), { name: args.name, scope: flags.scope }), secretsView);
  }
}
