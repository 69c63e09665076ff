// The five steps, for a person at a terminal.
import { isReadOnly, type Tool } from '../model/catalogue.js';
import type { ChangeResult, TestResult } from '../model/results.js';
import type { Subject } from '../model/steps.js';
import { counted } from '../model/text.js';
import { approve } from '../operations/approve.js';
import { type EnableOptions, enable } from '../operations/enable.js';
import { findToChange, findToRead, type Query } from '../operations/lookup.js';
import type { Change } from '../operations/plan.js';
import { setSecrets } from '../operations/secret.js';
import { lackToEnable } from '../operations/standing.js';
import { testOne } from '../operations/test.js';
import { Workspace } from '../operations/workspace.js';
import { missingSecrets } from '../state/trust.js';
import { changeView } from '../views/change.js';
import { reviewView } from '../views/review.js';
import { type Adjustment, type Mode, makeChange, runChange } from './confirm.js';
import { cancelled, choose, chooseMany } from './prompts.js';
import { readSecrets } from './secrets.js';
import type { Terminal } from './terminal.js';

/** Saves a server, then walks a person through whichever steps remain. `--yes` consents to nothing, so it only asks for secrets. */
export async function saveAndGuide(
  terminal: Terminal,
  change: (adjustment: Adjustment) => Change,
  mode: Mode,
  query: Query,
): Promise<void> {
  const result = await makeChange(terminal, change, mode);
  const unfinished = terminal.canAsk && !mode.dryRun && (result.state === 'off' || result.state === 'needs-attention');
  if (!unfinished || mode.yes) {
    const given = unfinished && (await giveSecrets(terminal, query));
    return terminal.result(
      given ? { ...result, records: [...result.records, ...given.records], next: given.next } : result,
      changeView,
    );
  }
  if (result.changed) terminal.result({ ...result, next: [] }, changeView);
  await guide(terminal, query);
}

/** Takes a server from wherever it stands to enabled. */
export async function guide(terminal: Terminal, options: EnableOptions): Promise<void> {
  const { name, scope, store, server } = findToChange(new Workspace(terminal.host), options);
  const subject = { name, scope };
  if (lackToEnable(store, name, server) === 'consent') await giveConsent(terminal, subject);
  await giveSecrets(terminal, subject);
  const current = findToRead(new Workspace(terminal.host), subject);
  if (lackToEnable(current.store, name, current.server) || options.tools || options.readOnly)
    return reviewTools(terminal, { ...options, scope });
  await runChange(terminal, (adjustment) => enable({ ...options, ...adjustment }));
}

export async function giveConsent(terminal: Terminal, subject: Subject): Promise<void> {
  await makeChange(terminal, () => approve(subject), { question: `Consent to ${subject.name}, exactly as shown?` });
}

async function giveSecrets(terminal: Terminal, subject: Query): Promise<ChangeResult | undefined> {
  const { name, store, server } = findToRead(new Workspace(terminal.host), subject);
  const ids = missingSecrets(store, name, server.definition);
  if (ids.length === 0) return undefined;
  const values = await readSecrets(terminal, ids);
  return makeChange(terminal, () => setSecrets(subject, values), { yes: true });
}

export async function showTest(terminal: Terminal, query: Query): Promise<TestResult> {
  const result = await testOne(new Workspace(terminal.host), query, {
    onProgress: (step) => terminal.say(step),
  });
  terminal.result({ ...result, next: [] }, reviewView);
  return result;
}

export async function reviewTools(terminal: Terminal, options: EnableOptions): Promise<void> {
  const { candidate, tools } = await showTest(terminal, options);
  const approved = findToRead(new Workspace(terminal.host), options).store.review(options.name).approval?.tools;
  const part = await choosePart(options, tools as Tool[], approved);
  await runChange(terminal, (adjustment) => enable({ ...options, ...part, ...adjustment, candidate }));
}

async function choosePart(
  options: EnableOptions,
  tools: readonly Tool[],
  approved: string[] | undefined,
): Promise<Pick<EnableOptions, 'tools' | 'readOnly'>> {
  const readOnly = tools.filter(isReadOnly).length;
  const asked = options.tools !== undefined || options.readOnly === true;
  type Choice = readonly [value: 'asked' | 'all' | 'read-only' | 'some' | 'none', label: string];
  const parts: (Choice | false)[] = [
    asked && ['asked', 'Approve the part that you named'],
    !asked && ['all', `Approve all ${counted(tools.length, 'tool')}`],
    !asked && readOnly > 0 && readOnly < tools.length && ['read-only', `Approve the ${readOnly} marked read-only`],
    !asked && tools.length > 1 && ['some', 'Choose tools'],
  ];
  // A stray Enter must approve nothing.
  const choice = await choose<Choice[0]>(`Approve the tools of ${options.name}?`, [
    ['none', 'Not now'],
    ...parts.filter((part) => part !== false),
  ]);
  if (choice === 'none') throw cancelled();
  if (choice !== 'some') return { asked: {}, all: { tools: ['*'] }, 'read-only': { readOnly: true } }[choice];
  const names = tools.map(({ name }) => name);
  const listed = tools.map((tool) => [tool.name, tool.name, isReadOnly(tool) ? 'read-only' : 'may write'] as const);
  return {
    tools: await chooseMany(
      'Tools to approve (space selects)',
      listed,
      names.filter((name) => approved?.includes(name)),
    ),
  };
}
