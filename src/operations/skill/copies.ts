// Where the skill goes, and what stands there now.

import path from 'node:path';
import type { AgentChoice } from '../../model/agents.js';
import { PROVIDER_IDS, type ProviderId, type Scope } from '../../model/definition.js';
import { digestBytes } from '../../model/digest.js';
import { Failure } from '../../model/errors.js';
import { usage } from '../../model/rules.js';
import { PROVIDERS } from '../../providers/index.js';
import { type SkillReceipt, SkillReceipts } from '../../state/skills.js';
import type { Project } from '../../system/project.js';
import { resolveAgents } from '../../workspace/agents.js';
import type { Workspace } from '../../workspace/workspace.js';

export const SKILL_NAME = 'ap-add-mcp';
export type SkillScope = Exclude<Scope, 'local'>;

/** One file of the skill, which several providers may read. */
export interface Copy {
  path: string;
  readers: ProviderId[];
  text: string | undefined;
  receipt: SkillReceipt | undefined;
  state: 'absent' | 'clean' | 'outdated' | 'drifted' | 'unmanaged';
}

export class SkillCopies {
  readonly receipts: SkillReceipts;
  readonly project: Project | undefined;
  /** The skill as this package ships it. */
  readonly shipped: string;

  constructor(
    private readonly ws: Workspace,
    readonly scope: SkillScope,
  ) {
    if (!ws.scopes().includes(scope)) throw usage('There is no project here.', 'Go to one, or use --scope user.');
    this.project = scope === 'project' ? ws.project : undefined;
    this.receipts = new SkillReceipts(ws.draft, ws.host);
    const source = skillFile(path.join(ws.host.self[1], '..', '..', 'skills'));
    this.shipped = ws.draft.read(source)?.toString() ?? '';
    if (!this.shipped) throw new Failure('INTERNAL', `${source} is missing.`, 'Install agents-pack again.');
  }

  /** Resolves `--agents`. A provider without skills is refused when it is named, and passed over otherwise. */
  agents(choice: AgentChoice): ProviderId[] {
    return resolveAgents(this.ws, choice).filter((id) => {
      if (this.#fileOf(id) || !choice.includes(id)) return this.#fileOf(id) !== undefined;
      throw new Failure('UNSUPPORTED', `${PROVIDERS[id].title} has no skills folder.`, `Leave ${id} out of --agents.`);
    });
  }

  readBy(ids: readonly ProviderId[]): Copy[] {
    return [...new Set(ids.flatMap((id) => this.#fileOf(id) ?? []))].map((file) => this.#inspect(file));
  }

  /** Those that we wrote, wherever their providers look now. */
  written(): Copy[] {
    return this.receipts.under(this.project?.root).map((receipt) => this.#inspect(receipt.path));
  }

  #fileOf(id: ProviderId): string | undefined {
    const folder = PROVIDERS[id].skillsFolder?.(this.ws.host, this.project);
    return folder && this.ws.draft.realPath(skillFile(folder));
  }

  #inspect(file: string): Copy {
    const readers = PROVIDER_IDS.filter((id) => this.#fileOf(id) === file);
    if (this.project) {
      // The path as a reader knows it, so that a refusal names the link.
      const folder = readers[0] && PROVIDERS[readers[0]].skillsFolder?.(this.ws.host, this.project);
      this.ws.checkInProject(folder ? skillFile(folder) : file);
    }
    const text = this.ws.draft.read(file)?.toString();
    const receipt = this.receipts.under(this.project?.root).find((each) => each.path === file);
    return { path: file, readers, text, receipt, state: this.#stateOf(text, receipt) };
  }

  #stateOf(text: string | undefined, receipt: SkillReceipt | undefined): Copy['state'] {
    if (text === undefined) return 'absent';
    if (!receipt) return 'unmanaged';
    if (digestSkill(text) === digestSkill(this.shipped)) return 'clean';
    return digestSkill(text) === receipt.digest ? 'outdated' : 'drifted';
  }
}

/** Git may change a committed copy's line ends, which is no edit. */
export function digestSkill(text: string): string {
  return digestBytes(text.replaceAll('\r\n', '\n'));
}

function skillFile(folder: string): string {
  return path.join(folder, SKILL_NAME, 'SKILL.md');
}
