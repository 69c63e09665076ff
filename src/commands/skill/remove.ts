import { BaseCommand, targetsOf } from '../base.js';
import { agentsFlag } from '../flags.js';
import { skillFlags } from './flags.js';

export class SkillRemove extends BaseCommand {
  static override summary = 'Remove the ap-add-mcp skill';
  static override description =
    'A copy that agents-pack did not install is never removed. Agents that share a skills folder lose it together.';
  static override examples = [{ description: 'Remove every copy of ours', command: 'agents-pack skill remove --yes' }];
  static override flags = { ...agentsFlag('Remove it from these agents only'), ...skillFlags };

  async run(): Promise<void> {
    const { flags } = await this.parse(SkillRemove);
    const { removeSkill } = await import('../../operations/skill/remove.js');
    await this.change(flags, () => removeSkill({ scope: flags.scope, force: flags.force, ...targetsOf(flags) }));
  }
}
