// What an applied change means for the servers' logs. Logs are outside the journal, since guards write to them at any time.
import { attempt, Failure } from '../model/errors.js';
import { ownAgent } from '../model/events.js';
import type { Subject } from '../model/steps.js';
import { ServerLog } from '../state/log.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Plan } from './plan.js';

export interface Planned {
  ws: Workspace;
  plan: Plan;
  /** When planning began and ended. */
  between: [from: string, to: string];
}

export function logChange(command: string, planned: Planned): void {
  const { ws, plan } = planned;
  const agent = ownAgent(command.split(' ', 1)[0] ?? '');
  const logOf = ({ name, scope }: Subject): ServerLog => new ServerLog(ws.store(scope), name);
  for (const subject of consentsGiven(planned)) logOf(subject).append({ event: 'consent', agent, outcome: 'ok' });
  for (const { kind, action, detail, ...subject } of plan.records) {
    if (kind === 'login') logOf(subject).append({ event: 'logout', agent, outcome: 'ok' });
    if (kind !== 'approval' || action === 'remove') continue;
    logOf(subject).append({ event: 'approval', agent, outcome: 'ok', detail });
  }
  for (const subject of [...plan.setups, ...plan.history]) {
    if (!ws.store(subject.scope).lock.get(subject.name)) logOf(subject).delete();
  }
}

/** A plan does not list consent that its command implies. But every record of consent has the time of its making. */
function consentsGiven({ ws, between: [from, to] }: Planned): Subject[] {
  return ws.scopes().flatMap((scope) => {
    // A project's broken lock does not stand in the way of a change at user scope.
    const pages = attempt(() => ws.store(scope).ledger.pages());
    if (pages instanceof Failure) return [];
    return pages.flatMap(({ name, consent }) =>
      consent && consent.at >= from && consent.at <= to ? [{ name, scope }] : [],
    );
  });
}
