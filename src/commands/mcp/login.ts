import { Flags } from '@oclif/core';
import { login } from '../../operations/servers/login.js';
import { loginView } from '../../views/servers.js';
import { BaseCommand, targetsOf } from '../base.js';
import { agentsFlag, nameArg, scopeFlag } from '../flags.js';

export class Login extends BaseCommand {
  static override summary = "Run each agent's own login for a hosted server";
  static override description =
    'Each agent keeps its own tokens; none is copied. With --json, the commands are listed and not run.';
  static override examples = [
    { description: 'Log in from every agent in turn', command: 'agents-pack mcp login docs' },
  ];
  static override args = { name: nameArg };
  static override flags = {
    'no-browser': Flags.boolean({ summary: 'Print the address instead of opening it' }),
    ...agentsFlag('The agents to log in from'),
    ...scopeFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Login);
    const onStart = (title: string): void => this.terminal.say(`Logging in from ${title}`);
    const options = {
      name: args.name,
      scope: flags.scope,
      noBrowser: flags['no-browser'],
      listOnly: this.terminal.json,
      onStart,
    };
    const result = await login(this.workspace(), { ...options, ...targetsOf(flags) });
    this.terminal.result(result, loginView);
    if (result.logins.some((each) => each.result === 'failed')) process.exitCode = 1;
  }
}
