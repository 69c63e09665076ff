// Asking a person for consent, and whether a stored secret goes on to a changed command.

import type { RecordChange } from '../model/results.js';
import { redact } from '../model/secrets.js';
import type { Subject } from '../model/steps.js';
import { inWords } from '../model/text.js';
import { type ApproveOptions, approve, serversToApprove } from '../operations/review/approve.js';
import { applyChange, previewChange } from '../planning/execute.js';
import { hasRecordedConsent } from '../trust/consent.js';
import { staleSecrets } from '../trust/stored-secrets.js';
import { changeView } from '../views/change.js';
import { reachOf } from '../views/layout.js';
import type { Managed } from '../workspace/lookup.js';
import { Workspace } from '../workspace/workspace.js';
import { type Mode, makeChange } from './confirm.js';
import { confirm } from './prompts.js';
import type { Terminal } from './terminal.js';

export async function runApprove(terminal: Terminal, options: ApproveOptions, mode: Mode): Promise<void> {
  let result = await makeChange(terminal, () => approve(options), {
    ...mode,
    question: 'Consent to this, exactly as shown?',
  });
  if (terminal.canAsk && !mode.yes && !mode.dryRun) {
    let handedOn = false;
    for (const managed of serversToApprove(new Workspace(terminal.host), options)) {
      const records = await offerToHandOn(terminal, managed);
      result = { ...result, changed: result.changed || records.length > 0, records: [...result.records, ...records] };
      handedOn ||= records.length > 0;
    }
    if (handedOn) {
      const { state, next } = (await previewChange(terminal.host, approve(options))).result;
      result = { ...result, state, next };
    }
  }
  terminal.result(result, changeView);
}

export async function askConsent(terminal: Terminal, subject: Subject): Promise<void> {
  await makeChange(terminal, () => approve(subject), {
    question: `Consent to ${subject.name}, exactly as shown?`,
    ifDeclined: `${subject.name} stays saved, and was not started.`,
  });
}

/** Asks only about a definition that has consent. Returns a record for each secret that was handed on. */
export async function offerToHandOn(
  terminal: Terminal,
  { name, scope, store, server }: Managed,
): Promise<RecordChange[]> {
  const ids = staleSecrets(store, name, server.definition);
  if (ids.length === 0 || !hasRecordedConsent(store, name, server)) return [];
  const change = approve({ name, scope, keepSecrets: true });
  const { result } = await previewChange(terminal.host, change);
  const earlier = server.definition.transport === 'stdio' ? 'command line' : 'address';
  terminal.say(`${name} is now: ${reachOf({ ...redact(server.definition, server.plain) })}`);
  if (!(await confirm(`The secret ${inWords(ids)} was given for its earlier ${earlier}. Hand it on?`))) return [];
  return (await applyChange(terminal.host, change, result)).records.filter(({ kind }) => kind === 'secret');
}
