import { browse } from '../../support/browser.mjs';
import { CLAUDE, entries } from '../../support/homes.js';
import { CTRL_C, DOWN, ENTER, onTerminal } from '../../support/pty.js';
import { consented, loggedIn, rowOf, setting } from './support.js';

const ENV = { PAGER: '' };

test('the guided add walks through consent, login and review', async () => {
  const { box, server } = await setting();
  const terminal = onTerminal(box, `mcp add tracker ${server.url} --guard`, ENV);
  await terminal.answer(/Consent to tracker.*No/s, 'y');
  await terminal.see(/asks for a login.*Opening your browser.*tracker: logged in/s);
  await terminal.answer(/Approve the tools.*Choose tools/s, DOWN + ENTER);
  expect(await terminal.ended).toBe(0);
  expect(await rowOf(box)).toMatchObject({ state: 'available', login: { state: 'logged-in' } });
});

test('the guided enable logs in again, and asks for no new approval', async () => {
  const { box } = await loggedIn();
  await box.ok('mcp logout tracker');
  const terminal = onTerminal(box, 'mcp enable tracker', ENV);
  expect(await terminal.ended).toBe(0);
  expect(terminal.raw).not.toContain('Approve');
  await box.ok('mcp call tracker read');
});

test('a pasted redirect may be longer than a line of the terminal, and Ctrl-C leaves the terminal as it was', async () => {
  const { box } = await consented();
  const first = onTerminal(box, 'mcp login tracker --no-browser');
  await first.answer(/Paste\s+the\s+address/, CTRL_C);
  expect(await first.see(/CANCELLED.* icanon.* echo /s)).toContain('Stopped waiting');

  const second = onTerminal(box, 'mcp login tracker --no-browser');
  const [address] = /^http\S+/m.exec(await second.see(/Paste\s+the\s+address/));
  const redirect = await browse(address, { stopsAtCallback: true });
  await second.answer(/here\./, `${redirect.replace('?', `?padding=${'x'.repeat(5000)}&`)}${ENTER}`);
  await second.see(/tracker: logged in/);
  expect(await second.ended).toBe(0);
});

test('the console offers to log out, and then to log in', async () => {
  const { box } = await loggedIn();
  const terminal = onTerminal(box, 'mcp', ENV);
  await terminal.answer(/tracker +Hosted +Available.*Quit/s, ENTER);
  await terminal.answer(/login +logged in.*Log out.*Back/s, DOWN + DOWN + DOWN + ENTER);
  await terminal.answer(/revoked and deleted.*Needs attention.*Quit/s, ENTER);
  await terminal.answer(/login +needed.*Log in.*Back/s, ENTER);
  await terminal.answer(/tracker: logged in.*Available.*Quit/s, CTRL_C);
  await terminal.ended;
  await box.ok('mcp call tracker read');
});

describe('import --guard', () => {
  async function imported(settings = {}, consent = 'y') {
    const { box, server } = await setting(settings);
    const entry = { type: 'http', url: server.url };
    box.write(CLAUDE, { mcpServers: { tracker: entry } });
    const terminal = onTerminal(box, 'mcp import tracker --guard', ENV);
    await terminal.answer(/Apply this.*No/s, 'y');
    await terminal.answer(/Consent to tracker.*No/s, consent);
    return { box, entry, terminal };
  }

  test('goes on to the login and the review', async () => {
    const { box, terminal } = await imported();
    await terminal.answer(/logged in.*Approve the tools.*Choose tools/s, DOWN + ENTER);
    expect(await terminal.ended).toBe(0);
    await box.ok('mcp call tracker read');
  });

  test.each([
    [{ asksOnlyAtCalls: true }, ENTER],
    [{ isOpen: true, withoutRegistration: true }, 'n'],
  ])('asks about a login when the server has not, with %j', async (settings, keys) => {
    const { box, terminal } = await imported(settings);
    await terminal.answer(/Approve the tools.*Choose tools/s, DOWN + ENTER);
    await terminal.answer(/lists its tools to anyone.*No/s, keys);
    expect(await terminal.ended).toBe(0);
    await box.ok('mcp call tracker read');
  });

  test.each([
    ['there is no login to be had', { withoutRegistration: true }, 'y'],
    ['consent is declined', {}, 'n'],
  ])("puts the agent's entry back when %s", async (_, settings, consent) => {
    const { box, entry, terminal } = await imported(settings, consent);
    await terminal.answer(/Error.*off the guard.*No/s, ENTER);
    expect(await terminal.ended).toBe(1);
    expect(entries(box, CLAUDE).tracker).toEqual(entry);
  });
});
