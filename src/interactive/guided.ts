// The five steps, for a person at a terminal.

import { EXIT_CODES, Failure, onlyFailure } from '../model/errors.js';
import { isLogInStep, waitsForLogin } from '../model/login.js';
import type { ChangeResult } from '../model/results.js';
import { type EnableOptions, enable } from '../operations/servers/enable.js';
import { setSecrets } from '../operations/servers/secret.js';
import { update } from '../operations/servers/update.js';
import type { Change } from '../planning/plan.js';
import { loginOf } from '../state/login.js';
import { blockerToEnable, withheldTools } from '../trust/readiness.js';
import { missingSecrets } from '../trust/stored-secrets.js';
import { changeView, errorView } from '../views/change.js';
import { findToChange, findToRead, type Managed, type Query } from '../workspace/lookup.js';
import { Workspace } from '../workspace/workspace.js';
import { reviewTools } from './approval.js';
import { type Mode, makeChange, runChange } from './confirm.js';
import { askConsent, offerToHandOn } from './consent.js';
import { showLogin } from './login.js';
import { confirm } from './prompts.js';
import { readSecrets } from './secrets.js';
import { problemOf, type Terminal } from './terminal.js';
import type { Adjustment } from './ways-out.js';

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

/** Puts a server that may be working behind the guard. If it does not work there in the end, offers to take it off again. */
export async function guardAndGuide(
  terminal: Terminal,
  change: (adjustment: Adjustment) => Change,
  mode: Mode,
): Promise<void> {
  const result = await makeChange(terminal, change, mode);
  const [changed] = result.records;
  const mayLogIn = result.next.some(isLogInStep);
  if (!terminal.canAsk || mode.dryRun || mode.yes || !changed || !mayLogIn) return terminal.result(result, changeView);
  terminal.result({ ...result, next: [] }, changeView);
  const subject = { name: changed.name, scope: changed.scope };
  const { name } = subject;
  const current = (): Managed => findToRead(new Workspace(terminal.host), subject);
  const isApproved = ({ store, server } = current()): boolean => !blockerToEnable(store, name, server);
  const finish = async (): Promise<undefined> => {
    await guide(terminal, subject);
    const { store, server } = current();
    // Some servers ask for a login only at a call.
    const question = `${name} lists its tools to anyone. If your agents were logged in, the guard must be too. Log in?`;
    if (isApproved() && !loginOf(store, name, server) && (await confirm(question, true)))
      await showLogin(terminal, subject);
  };
  const failure = await finish().catch(onlyFailure);
  if (!failure && isApproved()) return;
  if (failure) {
    terminal.draw('stderr', problemOf(failure), errorView);
    process.exitCode = EXIT_CODES[failure.code];
  }
  if (!(await confirm(`${name} is not ready. Take it off the guard, as it was before?`, true))) return;
  await runChange(terminal, () => update({}, { ...subject, route: 'direct' }), { yes: true });
}

/** Takes a server from wherever it stands to enabled. */
export async function guide(terminal: Terminal, options: EnableOptions): Promise<void> {
  const { name, scope, store, server } = findToChange(new Workspace(terminal.host), options);
  const subject = { name, scope };
  if (blockerToEnable(store, name, server) === 'consent') await askConsent(terminal, subject);
  await offerToHandOn(terminal, findToRead(new Workspace(terminal.host), subject));
  await giveSecrets(terminal, subject);
  const current = findToRead(new Workspace(terminal.host), subject);
  const blocker = blockerToEnable(current.store, name, current.server);
  const waits = blocker === 'review' || withheldTools(current.store, name, current.server) !== undefined;
  const isSettled = waits ? options.onChange === 'withhold' : !blocker;
  const logsIn = waitsForLogin(loginOf(current.store, name, current.server));
  if (logsIn) await showLogin(terminal, subject);
  if (isSettled && !options.tools && !options.readOnly) {
    const result = await makeChange(terminal, (adjustment) => enable({ ...options, ...adjustment }));
    return logsIn && !result.changed ? undefined : terminal.result(result, changeView);
  }
  await reviewTools(terminal, { ...options, scope }).catch(async (error) => {
    if (logsIn || !(error instanceof Failure) || !waitsForLogin(loginOf(current.store, name, current.server)))
      throw error;
    terminal.say(error.message);
    await showLogin(terminal, subject);
    await reviewTools(terminal, { ...options, scope });
  });
}

async function giveSecrets(terminal: Terminal, subject: Query): Promise<ChangeResult | undefined> {
  const { name, store, server } = findToRead(new Workspace(terminal.host), subject);
  const ids = missingSecrets(store, name, server.definition);
  if (ids.length === 0) return undefined;
  const values = await readSecrets(terminal, ids);
  return makeChange(terminal, () => setSecrets(subject, values), { yes: true });
}
