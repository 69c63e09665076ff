// Approving the tools that a test found, whole or in part.
import { isReadOnly, type Tool } from '../../model/catalogue.js';
import { Failure } from '../../model/errors.js';
import { same } from '../../model/json.js';
import { usage } from '../../model/rules.js';
import { commandFor } from '../../model/steps.js';
import { counted, didYouMean } from '../../model/text.js';
import type { Plan } from '../../planning/plan.js';
import { isLimited, type Limit } from '../../state/store.js';
import { hasConsent, trustDigest } from '../../trust/consent.js';
import { consentRequired } from '../../trust/readiness.js';
import type { Managed } from '../../workspace/lookup.js';

export function planApproval(managed: Managed, typed: string, options: Limit): Partial<Plan> {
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
  const notes: string[] = [];
  if (limited && !asked) {
    notes.push(`The approval keeps your earlier selection of tools. To approve every tool, add --tools '*'.`);
  }
  if (limited && server.route === 'direct') {
    notes.push(
      `${name} is direct, so this limits "call" alone. To limit agents too: ${commandFor('update', managed, '--guard')}`,
    );
  }
  const next = { ...candidate, tools, limit };
  if (!halted && same(approval, { ...next, at: approval?.at })) return { notes };
  store.setReview(name, { candidate, approval: { ...next, at: new Date().toISOString() } });
  const detail = `${tools.length} of ${counted(offered.length, 'tool')}`;
  return { notes, records: [{ name, scope, kind: 'approval', action: approval ? 'update' : 'add', detail }] };
}

function limitAsked(name: string, offered: readonly Tool[], { tools, readOnly }: Limit): Limit | undefined {
  if (!tools || tools.includes('*')) return tools || readOnly ? { readOnly } : undefined;
  const names = offered.map((tool) => tool.name);
  const unknown = tools.find((tool) => !names.includes(tool));
  if (unknown === undefined) return { tools, readOnly };
  throw usage(
    `${name} has no tool named "${unknown}".${didYouMean(unknown, names)}`,
    'Choose from the tools that its test listed.',
  );
}
