import { type Catalogue, compareCatalogues, type Recording } from '../model/catalogue.js';
import type { Scope } from '../model/definition.js';
import { diffText, sortedJson } from '../model/diff.js';
import { attempt, Failure } from '../model/errors.js';
import { floatingNote } from '../model/floating.js';
import type { TestAllResult, TestResult } from '../model/results.js';
import { checkServer } from '../model/rules.js';
import type { Subject } from '../model/steps.js';
import { inWords } from '../model/text.js';
import { PROVIDERS } from '../providers/index.js';
import type { Candidate } from '../state/store.js';
import { hasConsent, hasRecordedConsent, type Trusted } from '../state/trust.js';
import { withSignals } from '../system/subprocess.js';
import { directExtrasOf } from './advice.js';
import { discoveredServer } from './approve.js';
import { candidateOf, recordCandidates } from './candidate.js';
import { sourcesOf, unmanagedIn } from './discover.js';
import { allManaged, managedNamed, notManaged, type Query } from './lookup.js';
import { launchOf } from './resolve.js';
import { consentRequired, enableStep } from './standing.js';
import type { Workspace } from './workspace.js';

const AT_ONCE = 6;
const DIFF_CONTEXT = 3;

export interface TestOptions {
  timeout?: number;
  onProgress?(step: string): void;
}

interface Testable extends Subject {
  server: Trusted & { allowInsecure: boolean };
  managed: boolean;
}

export async function testOne(ws: Workspace, query: Query, options: TestOptions): Promise<TestResult> {
  const [managed] = managedNamed(ws, query);
  const testable = managed ? { ...managed, managed: true } : findDiscovered(ws, query);
  const candidate = await withSignals((signal) => probe(ws, testable, options, signal));
  await recordCandidates(ws.host, [{ ...testable, candidate }]);
  return review(ws, testable, candidate);
}

/** Every managed server that is not off, and every discovered one that has consent. */
export async function testAll(ws: Workspace, scope: Scope | undefined, options: TestOptions): Promise<TestAllResult> {
  const managed = allManaged(ws, scope).filter(
    ({ name, store, server }) =>
      server.enabled || (hasRecordedConsent(store, name, server) && !store.review(name).approval),
  );
  const discovered = ws.scopes(scope).flatMap((each) => {
    const store = ws.store(each);
    const names = new Set(
      unmanagedIn(ws, each)
        .map(({ name }) => name)
        .filter((name) => !store.lock.get(name)),
    );
    return [...names].flatMap((name) => approvedDiscovered(ws, { name, scope: each }) ?? []);
  });
  const all = [...managed.map((each) => ({ ...each, managed: true })), ...discovered];
  const outcomes = new Map<Testable, Candidate | Failure>();
  await withSignals(async (signal) => {
    const queue = all.values();
    const work = async (): Promise<void> => {
      for (const testable of queue) {
        outcomes.set(
          testable,
          await probe(ws, testable, options, signal).catch((error: unknown) =>
            attempt(() => {
              throw error;
            }),
          ),
        );
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    if (signal.aborted) throw new Failure('CANCELLED', 'Interrupted.', 'Run the command again.');
  });
  await recordCandidates(
    ws.host,
    [...outcomes].flatMap(([testable, candidate]) =>
      candidate instanceof Failure ? [] : [{ ...testable, candidate }],
    ),
  );
  const servers = all.map((testable) => {
    const outcome = outcomes.get(testable) as Candidate | Failure;
    if (!(outcome instanceof Failure)) return review(ws, testable, outcome);
    const { name, scope, server } = testable;
    const { code, message, hint } = outcome;
    // Agents log in to a direct server by themselves, and we never hold their tokens.
    const expected = code === 'AUTH_REQUIRED' && server.route === 'direct' && !ws.store(scope).review(name).approval;
    return { name, scope, error: { code, message, hint }, expected };
  });
  return { servers: await Promise.all(servers) };
}

/** For `--check`: a change, a server that waits for approval again, or nothing at all to compare with. */
export function failsCheck(results: readonly TestResult[]): boolean {
  const compared = results.filter(({ changes }) => changes !== null);
  return (
    (results.length > 0 && compared.length === 0) || compared.some(({ differs, next }) => differs || next.length > 0)
  );
}

/** Of the entries of that name, the one that a person consented to. */
function approvedDiscovered(ws: Workspace, subject: Subject): Testable | undefined {
  const froms = [undefined, ...sourcesOf(ws, subject).map(({ site }) => site.provider.id)];
  const server = froms
    .map((from) => attempt(() => discoveredServer(ws, subject, from)))
    .find(
      (each): each is Trusted =>
        !(each instanceof Failure) && hasRecordedConsent(ws.store(subject.scope), subject.name, each),
    );
  return server && { ...subject, server: { ...server, allowInsecure: true }, managed: false };
}

function findDiscovered(ws: Workspace, query: Query): Testable {
  const subjects = ws.scopes(query.scope).map((scope) => ({ name: query.name, scope }));
  const [source] = subjects.flatMap((subject) => sourcesOf(ws, subject));
  if (!source) throw notManaged(ws, query);
  const subject = { name: query.name, scope: source.site.scope };
  const testable = approvedDiscovered(ws, subject);
  if (!testable) throw consentRequired(subject, source.site.provider.id);
  return testable;
}

async function probe(ws: Workspace, testable: Testable, options: TestOptions, signal: AbortSignal): Promise<Candidate> {
  const { name, scope, server, managed } = testable;
  const store = ws.store(scope);
  if (managed && !hasConsent(store, name, server)) throw consentRequired(testable);
  if (managed) checkServer(name, server);
  const launch = await launchOf(ws.host, store, testable, server, options.timeout);
  const { connect } = await import('../connection/connection.js');
  const connection = await connect(launch, { signal, onProgress: options.onProgress });
  let recording: Recording;
  try {
    recording = await connection.record();
  } finally {
    await connection.close();
  }
  return candidateOf(server, recording);
}

/** Always against the approved catalogue, however often one tests. */
async function review(ws: Workspace, testable: Testable, candidate: Candidate): Promise<TestResult> {
  const { name, scope, server, managed } = testable;
  const { approval, halted } = ws.store(scope).review(name);
  const { catalogue } = candidate.recording;
  const approved = approval?.recording.catalogue;
  const changes = approved ? compareCatalogues(approved, catalogue) : null;
  const toolIn = (from: Catalogue | undefined, tool: string): string | undefined =>
    sortedJson(from?.tools.find((each) => each.name === tool));
  const toolDiffs = (changes?.changed ?? []).map(async (tool) => ({
    name: tool,
    diff: await diffText(toolIn(approved, tool), toolIn(catalogue, tool), DIFF_CONTEXT),
  }));
  const differs = approval !== undefined && approval.digest !== candidate.digest;
  const settled = approval?.definition === candidate.definition && !differs && !halted;
  const notes = [
    floatingNote(server.definition),
    halted &&
      !differs &&
      `At ${halted.at} it offered other tools (${halted.summary}) and was stopped. Now it shows the approved ones again, which a server that hides a change would also do.`,
    ...directExtrasOf(server.definition).map(
      ([id, keys]) => `This test did not apply ${inWords(keys)}, which only ${PROVIDERS[id].title} does.`,
    ),
  ];
  return {
    name,
    scope,
    candidate: candidate.digest,
    instructions: catalogue.instructions,
    tools: catalogue.tools,
    changes,
    differs,
    haltedDiff:
      halted && !differs
        ? await diffText(sortedJson(approved), sortedJson(halted.recording.catalogue), DIFF_CONTEXT)
        : undefined,
    instructionsDiff:
      approved && approved.instructions !== catalogue.instructions
        ? await diffText(approved.instructions, catalogue.instructions, DIFF_CONTEXT)
        : undefined,
    toolDiffs: await Promise.all(toolDiffs),
    notes: notes.filter((note) => typeof note === 'string'),
    next: managed && !settled ? [enableStep(testable, candidate.digest)] : [],
  };
}
