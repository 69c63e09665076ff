import { isReadOnly, type Tool } from '../model/catalogue.js';
import { Failure } from '../model/errors.js';
import { same } from '../model/json.js';
import { usage } from '../model/rules.js';
import { commandFor } from '../model/steps.js';
import { counted, didYouMean } from '../model/text.js';
import { hasConsent, trustDigest } from '../state/trust.js';
import { findToChange, type Managed, type Query } from './lookup.js';
import { meansWiderServer, switchHere } from './off-here.js';
import type { Change, Plan } from './plan.js';
import { planIntents } from './planner.js';
import { consentRequired, isOffHere, lackFailure, lackToEnable } from './standing.js';
import { parseAgents, type TargetOptions } from './targets.js';

export interface EnableOptions extends Query, TargetOptions {
  /** The digest of the catalogue to approve. */
  candidate?: string;
  tools?: string[];
  readOnly?: boolean;
}

export function enable(options: EnableOptions): Change {
  const { candidate, allowUnavailable } = options;
  return {
    command: `enable ${options.name}`,
    plan(ws, plan) {
      if (!candidate && meansWiderServer(ws, options)) return switchHere(ws, plan, options.name, false);
      const managed = findToChange(ws, options);
      const { name, scope, store, server: known } = managed;
      if (candidate) planApproval(plan, managed, candidate, options);
      const lack = lackToEnable(store, name, known);
      if (lack) throw lackFailure(store, managed, known, lack);
      if (!candidate && (options.tools || options.readOnly)) {
        throw usage(
          '--tools and --read-only choose from a candidate.',
          `Get its digest for --candidate with: ${commandFor('test', managed)}`,
        );
      }
      const targets = options.agents === undefined ? known.targets : parseAgents(ws, options.agents, scope);
      planIntents(ws, plan, [{ name, scope, server: { ...known, enabled: true, targets }, allowUnavailable }]);
      if (isOffHere(ws, managed))
        plan.notes.add(`${name} stays off in this project until: ${commandFor('enable', { name, scope: 'local' })}`);
      // Naming the digest is the confirmation.
      if (candidate) plan.needsConfirmation = false;
    },
  };
}

function planApproval(plan: Plan, managed: Managed, digest: string, options: EnableOptions): void {
  const { name, scope, store, server } = managed;
  if (!hasConsent(store, name, server)) throw consentRequired(managed);
  const { candidate, approval, halted } = store.review(name);
  if (candidate?.digest !== digest || candidate.definition !== trustDigest(server)) {
    throw new Failure(
      'STALE_CANDIDATE',
      `That digest is not the one that the last test of ${name}, as it is now defined, recorded.`,
      `Test it again, and review what it offers: ${commandFor('test', managed)}`,
    );
  }
  const offered = candidate.recording.catalogue.tools;
  // Approving anew must not widen a part that a person chose, unless they say so.
  const part =
    approval && approval.tools.length < approval.recording.catalogue.tools.length ? approval.tools : undefined;
  const keptPart = options.tools || options.readOnly ? undefined : part;
  const tools = chooseTools(name, offered, options).filter((tool) => keptPart?.includes(tool) ?? true);
  if (keptPart)
    plan.notes.add(`The approval stays limited to the tools chosen before. To approve every tool, add --tools '*'.`);
  if (server.route === 'direct' && tools.length < offered.length) {
    plan.notes.add(
      `${name} is direct, so this limits "call" alone. To limit agents too: ${commandFor('update', managed, '--guard')}`,
    );
  }
  if (
    !halted &&
    same([approval?.definition, approval?.digest, approval?.tools], [candidate.definition, digest, tools]) &&
    same(approval?.recording, candidate.recording)
  )
    return;
  store.setReview(name, { candidate, approval: { ...candidate, tools, at: new Date().toISOString() } });
  const detail = `${tools.length} of ${counted(offered.length, 'tool')}`;
  plan.records.push({ name, scope, kind: 'approval', action: approval ? 'update' : 'add', detail });
}

function chooseTools(name: string, offered: readonly Tool[], { tools: asked, readOnly }: EnableOptions): string[] {
  const names = offered.map((tool) => tool.name);
  const wanted = asked?.includes('*') ? undefined : asked;
  const unknown = wanted?.find((tool) => !names.includes(tool));
  if (unknown !== undefined)
    throw usage(
      `${name} has no tool named ${unknown}.${didYouMean(unknown, names)}`,
      'Choose from the tools that its test listed.',
    );
  const chosen = offered.filter((tool) => (wanted?.includes(tool.name) ?? true) && (!readOnly || isReadOnly(tool)));
  if (chosen.length === 0 && (wanted || readOnly)) {
    throw usage(
      `That choice leaves none of the tools of ${name}.`,
      'Name some with --tools; --read-only keeps only those that the server marks so.',
    );
  }
  return chosen.map((tool) => tool.name).sort();
}
