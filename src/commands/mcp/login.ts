import { Flags } from '@oclif/core';
import { runLogin } from '../../interactive/login.js';
import { loginView } from '../../views/servers.js';
import { BaseCommand, targetsOf } from '../base.js';
import { agentsFlag, clientFlags, nameArg, scopeFlag, secondsFlag } from '../flags.js';

export class Login extends BaseCommand {
  static override summary = 'Log in to a hosted server';
  static override description =
    "For a guarded server this is one login for all agents, which the guard keeps fresh. For a direct one it runs each agent's own login in turn; with --json, those commands are listed and not run.";
  static override examples = [
    { description: 'Log in', command: 'agents-pack mcp login docs' },
    { description: 'Log in over SSH', command: 'agents-pack mcp login docs --no-browser' },
  ];
  static override args = { name: nameArg };
  static override flags = {
    'no-browser': Flags.boolean({ summary: 'Print the address instead of opening it, and take a pasted redirect' }),
    ...clientFlags,
    timeout: secondsFlag('How long to wait for the login to a guarded server (default 300)'),
    ...agentsFlag('For a direct server, the agents to log in from'),
    ...scopeFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Login);
    const result = await runLogin(this.terminal, {
      name: args.name,
      scope: flags.scope,
      noBrowser: flags['no-browser'],
      clientId: flags['client-id'],
      callbackPort: flags['callback-port'],
      timeout: flags.timeout,
      listOnly: this.terminal.json,
      ...targetsOf(flags),
    });
    this.terminal.result(result, loginView);
    if (result.logins.some((each) => each.result === 'failed')) process.exitCode = 1;
  }
}
