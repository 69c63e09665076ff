import { BaseCommand, targetsOf } from '../base.js';
import { agentsFlag, unavailableFlag } from '../flags.js';
import { skillFlags } from './flags.js';

export class SkillInstall extends BaseCommand {
  static override summary = 'Put the ap-add-mcp skill where your agents look for skills';
  static override description =
    'The skill teaches an agent to add servers through agents-pack, and to leave consent and secrets to you. Run this again after an upgrade, to refresh it.';
  static override examples = [
    { description: 'Read it first', command: 'agents-pack skill install --dry-run' },
    { description: 'Give it to every installed agent', command: 'agents-pack skill install --agents detected --yes' },
  ];
  static override flags = { ...agentsFlag('The agents to give it to'), ...unavailableFlag, ...skillFlags };

  async run(): Promise<void> {
    const { flags } = await this.parse(SkillInstall);
    const { installSkill } = await import('../../operations/skill/install.js');
    const options = { scope: flags.scope, force: flags.force, ...targetsOf(flags) };
    await this.change(flags, (adjustment) => installSkill({ ...options, ...adjustment }));
  }
}
