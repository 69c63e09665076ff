// A login to a guarded server, as a person meets it.
import type { LoginResult } from '../model/results.js';
import { type Invitation, type LoginOptions, login } from '../operations/servers/login.js';
import { openBrowser } from '../system/browser.js';
import { prose } from '../views/layout.js';
import { loginView } from '../views/servers.js';
import type { Query } from '../workspace/lookup.js';
import { Workspace } from '../workspace/workspace.js';
import type { Terminal } from './terminal.js';

const PASTE =
  'If the browser is on another machine, it ends on a page that does not load. Paste the address of that page here.';

export function runLogin(terminal: Terminal, options: Omit<LoginOptions, 'invite'>): Promise<LoginResult> {
  return login(new Workspace(terminal.host), {
    ...options,
    onStart: (title) => terminal.say(`Logging in from ${title}`),
    invite: (invitation) => invite(terminal, options, invitation),
  });
}

/** As one step of several, so the steps that remain are not listed. */
export async function showLogin(terminal: Terminal, query: Query): Promise<void> {
  terminal.result({ ...(await runLogin(terminal, query)), next: [] }, loginView);
}

function invite(
  terminal: Terminal,
  { name, noBrowser }: Pick<LoginOptions, 'name' | 'noBrowser'>,
  invitation: Invitation,
): void {
  const { url, scopes, over } = invitation;
  const takesPaste = noBrowser || terminal.canAsk;
  if (takesPaste) readPastes(terminal, invitation);
  terminal.draw('stderr', { name, url, scopes }, (shown, style) => [
    ...prose(
      noBrowser
        ? `To log in to ${shown.name}, open this address:`
        : `Opening your browser, to log in to ${shown.name}:`,
      style,
    ),
    '',
    // Alone on its line, so that it can be copied.
    style.paint('cyan', shown.url),
    '',
    ...(shown.scopes.length > 0 ? prose(`It asks for these scopes: ${shown.scopes.join(' ')}`, style) : []),
    ...prose(takesPaste ? PASTE : 'Waiting for the browser.', style).map((line) => style.paint('dim', line)),
  ]);
  if (noBrowser) return;
  void openBrowser(terminal.host, url).then((opened) => {
    if (!opened && !over.aborted) terminal.say('No browser could be opened here. Open the address yourself.');
  });
}

/** In a terminal the line is edited by us, since the system's own editing cuts a long one short. */
function readPastes(terminal: Terminal, { paste, over }: Invitation): void {
  const lines = process.getBuiltinModule('node:readline').createInterface({
    input: process.stdin,
    output: terminal.canAsk ? process.stderr : undefined,
    terminal: terminal.canAsk,
    prompt: '',
    signal: over,
  });
  lines.on('SIGINT', () => process.emit('SIGINT', 'SIGINT'));
  lines.on('line', (line) => {
    if (line.trim() && !paste(line))
      terminal.say(
        'That is not the answer to this login. Paste the last address that the browser went to, which has "code=" in it.',
      );
  });
  // An open pipe would keep us alive.
  if (!process.stdin.isTTY) over.addEventListener('abort', () => process.stdin.destroy());
}
