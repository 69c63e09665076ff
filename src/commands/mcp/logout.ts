import { Flags } from '@oclif/core';
import { logout } from '../../operations/servers/logout.js';
import { BaseCommand } from '../base.js';
import { changeFlags, nameArg } from '../flags.js';

export class Logout extends BaseCommand {
  static override summary = 'Log out of a guarded server';
  static override description =
    'Deletes its tokens, and revokes them where the server allows. Its consent and approval stay.';
  static override examples = [{ description: 'Log out, for all agents', command: 'agents-pack mcp logout docs' }];
  static override args = { name: nameArg };
  static override flags = {
    ...changeFlags,
    yes: Flags.boolean({ summary: 'Delete them even if a locked keyring keeps them from being revoked' }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Logout);
    await this.change(flags, () => logout({ name: args.name, scope: flags.scope }, !flags.yes));
  }
}
