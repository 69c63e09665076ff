import { catalogueDigest, compareCatalogues, type Recording } from '../model/catalogue.js';
import { Failure } from '../model/errors.js';
import { same } from '../model/json.js';
import { commandFor, type Subject } from '../model/steps.js';
import { inWords } from '../model/text.js';
import type { Candidate } from '../state/store.js';
import type { Host } from '../system/host.js';
import { type Trusted, trustDigest } from '../trust/consent.js';
import { applyChange } from './execute.js';
import { joinPlans } from './plan.js';

export interface Sighting extends Subject {
  candidate: Candidate;
  halted?: string;
}

export function candidateOf(server: Trusted, recording: Recording): Candidate {
  return {
    digest: catalogueDigest(recording.catalogue),
    definition: trustDigest(server),
    at: new Date().toISOString(),
    recording,
  };
}

export async function recordCandidates(host: Host, sightings: readonly Sighting[]): Promise<void> {
  await applyChange(host, {
    command: 'test',
    plan(ws) {
      for (const { name, scope, candidate, halted } of sightings) {
        const store = ws.store(scope);
        const review = store.review(name);
        if (!halted && review.candidate && same({ ...review.candidate, at: 0 }, { ...candidate, at: 0 })) continue;
        store.setReview(name, {
          ...review,
          candidate,
          halted: halted ? { at: candidate.at, summary: halted, recording: candidate.recording } : review.halted,
        });
      }
      return joinPlans([]);
    },
  });
}

/** Records that a running server no longer offers what was approved, and gives the answer to the call that found out. */
export async function halt(
  host: Host,
  subject: Subject,
  server: Trusted,
  approved: Recording,
  found: Recording,
): Promise<Failure> {
  const { unchanged: _, ...groups } = compareCatalogues(approved.catalogue, found.catalogue);
  // Counts, not names: a changed server's words must not reach the agent through our answer.
  const counts = Object.entries(groups).flatMap(([group, names]) =>
    names.length > 0 ? [`${names.length} ${group}`] : [],
  );
  const summary = inWords(counts) || 'its instructions changed';
  const { name, scope } = subject;
  await recordCandidates(host, [{ name, scope, candidate: candidateOf(server, found), halted: summary }]);
  return new Failure(
    'CATALOGUE_CHANGED',
    `The tools of ${name} are not the approved ones (${summary}), so it was stopped.`,
    `A person must review them: ${commandFor('test', subject)}`,
  );
}
