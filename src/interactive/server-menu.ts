import type { Row } from '../model/results.js';
import { disable } from '../operations/disable.js';
import { discover } from '../operations/discover.js';
import { enable } from '../operations/enable.js';
import { get } from '../operations/get.js';
import { importOne } from '../operations/import.js';
import { login } from '../operations/login.js';
import { remove } from '../operations/remove.js';
import { sync } from '../operations/sync.js';
import { Workspace } from '../operations/workspace.js';
import { discoveredView, getView, loginView } from '../views/servers.js';
import { runChange } from './confirm.js';
import { giveConsent, guide, reviewTools, showTest } from './guided.js';
import { choose } from './prompts.js';
import type { Terminal } from './terminal.js';

type Offer = readonly [task: () => Promise<unknown>, label: string];

/** Shows one server, and offers what can be done with it as it stands. */
export async function serverMenu(terminal: Terminal, row: Row): Promise<void> {
  const offers = [...mendingOffers(terminal, row), ...(row.route ? lifeOffers(terminal, row) : [])];
  if (!row.managed) {
    const { servers } = discover(new Workspace(terminal.host), { scope: row.scope });
    terminal.result(
      servers.filter(({ name }) => name === row.name),
      discoveredView,
    );
  }
  const task = await choose(row.name, [...offers, [async () => {}, 'Back']]);
  await task();
}

function mendingOffers(terminal: Terminal, { name, scope, providers }: Row): Offer[] {
  const subject = { name, scope };
  const having = (...states: string[]): string[] =>
    Object.entries(providers).flatMap(([id, { state, config = state }]) => (states.includes(config) ? [id] : []));
  const syncing = (force: boolean) => () =>
    runChange(terminal, (adjustment) => sync({ ...subject, force, ...adjustment }));
  const importing = (from: string) => () =>
    runChange(terminal, (adjustment) => importOne(subject, { from, ...adjustment }));
  const drifted = having('drifted');
  return [
    ...(drifted.length > 0 ? [[syncing(true), 'Restore ours'] as const] : []),
    ...drifted.map((id): Offer => [importing(id), `Keep the edit made in ${id}`]),
    ...(drifted.length === 0 && having('missing', 'outdated').length > 0
      ? [[syncing(false), 'Make the agents match the lock'] as const]
      : []),
    ...having('unmanaged').map((id): Offer => [importing(id), `Import from ${id}`]),
  ];
}

function lifeOffers(terminal: Terminal, { name, scope, state, offHere }: Row): Offer[] {
  const subject = { name, scope };
  const { server } = get(new Workspace(terminal.host), subject);
  terminal.result({ server: { ...server, next: [] } }, getView);
  const drifted = Object.values(server.providers).some((cell) => (cell.config ?? cell.state) === 'drifted');
  const loggingIn = async (): Promise<void> =>
    terminal.result(await login(new Workspace(terminal.host), subject), loginView);
  const offers: (Offer | false)[] = [
    state === 'needs-attention' && [() => guide(terminal, subject), 'Review and approve'],
    state === 'off' && !offHere && [() => guide(terminal, subject), 'Enable'],
    offHere === true && [() => runChange(terminal, () => enable({ name, scope: 'local' })), 'Enable in this project'],
    !server.consent && [() => giveConsent(terminal, subject), 'Consent to its definition'],
    server.consent && [() => showTest(terminal, subject), 'Test'],
    server.consent &&
      state !== 'needs-attention' && [
        () => reviewTools(terminal, subject),
        'Review its tools, and choose which to approve',
      ],
    state === 'available' && server.route === 'direct' && server.kind === 'hosted' && [loggingIn, 'Log in'],
    state !== 'off' && [() => runChange(terminal, () => disable(subject)), 'Disable'],
    [
      () => runChange(terminal, () => remove({ ...subject, force: drifted })),
      drifted ? 'Remove, with the edits made to it' : 'Remove',
    ],
  ];
  return offers.filter((offer) => offer !== false);
}
