import { Flags } from '@oclif/core';
import { status } from '../../operations/report/status.js';
import { statusView } from '../../views/status.js';
import { BaseCommand, targetsOf } from '../base.js';
import { agentsFlag, optionalNameArg, scopeFlag } from '../flags.js';

export class Status extends BaseCommand {
  static override summary = "Compare every agent's files with the lock";
  static override description =
    'Writes, starts and contacts nothing. "clean" speaks of configuration, not of being reachable or logged in.';
  static override examples = [
    { description: 'Show the grid', command: 'agents-pack mcp status' },
    { description: "Check a project's committed files in CI", command: 'agents-pack mcp status --check --files-only' },
  ];
  static override args = { name: optionalNameArg };
  static override flags = {
    check: Flags.boolean({ summary: 'Exit 3 when something is not as it should be' }),
    strict: Flags.boolean({ summary: 'With --check, count unmanaged entries too' }),
    'files-only': Flags.boolean({ summary: "Leave out installed programs and this machine's trust" }),
    ...agentsFlag('The agents to show'),
    ...scopeFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Status);
    const options = {
      name: args.name,
      scope: flags.scope,
      strict: flags.strict,
      filesOnly: flags['files-only'],
      ...targetsOf(flags),
    };
    const result = status(this.workspace(), options);
    this.terminal.result(result, statusView);
    this.check(flags.check, result.findings > 0);
  }
}
