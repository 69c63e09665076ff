import { isReadOnly, type Tool } from '../../model/catalogue.js';
import { Failure } from '../../model/errors.js';
import { same } from '../../model/json.js';
import { usage } from '../../model/rules.js';
import { commandFor } from '../../model/steps.js';
import { counted, didYouMean } from '../../model/text.js';
import { meansWiderServer, switchHere } from '../../planning/override.js';
import type { Change, Plan } from '../../planning/plan.js';
import { planIntents } from '../../planning/planner.js';
import type { Limit } from '../../state/store.js';
import { hasConsent, trustDigest } from '../../trust/consent.js';
import { blockerFailure, blockerToEnable, consentRequired, hasProjectOverride } from '../../trust/readiness.js';
import { resolveAgents, type TargetOptions } from '../../workspace/agents.js';
import { findToChange, type Managed, type Query } from '../../workspace/lookup.js';

export interface EnableOptions extends Query, TargetOptions, Limit {
  /** The digest of the catalogue to approve. */
  candidate?: string;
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
      const blocker = blockerToEnable(store, name, known);
      if (blocker) throw blockerFailure(store, managed, known, blocker);
      if (!candidate && (options.tools || options.readOnly)) {
        throw usage(
          '--tools and --read-only choose from a candidate.',
          `Get its digest for --candidate with: ${commandFor('test', managed)}`,
        );
      }
      const targets = options.agents === undefined ? known.targets : resolveAgents(ws, options.agents, scope);
      planIntents(ws, plan, [{ name, scope, server: { ...known, enabled: true, targets }, allowUnavailable }]);
      if (hasProjectOverride(ws, managed)) {
        plan.notes.add(`${name} stays off in this project until: ${commandFor('enable', { name, scope: 'local' })}`);
      }
      // Naming the digest is the confirmation.
      if (candidate) plan.needsConfirmation = false;
    },
  };
}

export function isLimited(limit: Limit | undefined): boolean {
  return limit?.tools !== undefined || limit?.readOnly === true;
}

function planApproval(plan: Plan, managed: Managed, typed: string, options: EnableOptions): void {
  const { name, scope, store, server } = managed;
  if (!hasConsent(store, name, server)) throw consentRequired(managed);
  const { candidate, approval, halted } = store.review(name);
  if (candidate?.digest !== typed.replace(/^(?:sha256:)?/, 'sha256:') || candidate.definition !== trustDigest(server)) {
    throw new Failure(
      'STALE_CANDIDATE',
      `That digest is not the one that the last test of ${name}, as it is now defined, recorded.`,
      `Test it again, and review what it offers: ${commandFor('test', managed)}`,
    );
  }
  const offered = candidate.recording.catalogue.tools;
  const asked = limitAsked(name, offered, options);
  // Approving anew must not widen a part that a person chose, unless they say so.
  const limit = asked ?? approval?.limit ?? {};
  const tools = offered
    .filter((tool) => (limit.tools?.includes(tool.name) ?? true) && (!limit.readOnly || isReadOnly(tool)))
    .map((tool) => tool.name)
    .sort();
  const limited = isLimited(limit);
  if (limited && tools.length === 0) {
    throw usage(
      `No tools of ${name} match your selection.`,
      "Name some with --tools, or all with --tools '*'. --read-only keeps those that the server marks so.",
    );
  }
  if (limited && !asked) {
    plan.notes.add(`The approval keeps your earlier selection of tools. To approve every tool, add --tools '*'.`);
  }
  if (limited && server.route === 'direct') {
    plan.notes.add(
      `${name} is direct, so this limits "call" alone. To limit agents too: ${commandFor('update', managed, '--guard')}`,
    );
  }
  const next = { ...candidate, tools, limit };
  if (!halted && same(approval, { ...next, at: approval?.at })) return;
  store.setReview(name, { candidate, approval: { ...next, at: new Date().toISOString() } });
  const detail = `${tools.length} of ${counted(offered.length, 'tool')}`;
  plan.records.push({ name, scope, kind: 'approval', action: approval ? 'update' : 'add', detail });
}

function limitAsked(name: string, offered: readonly Tool[], { tools, readOnly }: EnableOptions): Limit | undefined {
  if (!tools || tools.includes('*')) return tools || readOnly ? { readOnly } : undefined;
  const names = offered.map((tool) => tool.name);
  const unknown = tools.find((tool) => !names.includes(tool));
  if (unknown === undefined) return { tools, readOnly };
  throw usage(
    `${name} has no tool named "${unknown}".${didYouMean(unknown, names)}`,
    'Choose from the tools that its test listed.',
  );
}
