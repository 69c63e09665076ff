// A sandbox has no keyring. The answers that need one are in test/keyring.
import { entries, LOCK } from '../support/homes.js';
import { DOWN, ENTER, onTerminal } from '../support/pty.js';
import { Sandbox } from '../support/sandbox.mjs';

const ID = '9f86d081884c7d659a2feaa0c55ad015';
const KEY = 'q7Xk2PzV9wLm4RtB8nJc5HdY';

test('each nameless value has its own question, and a yes ends in a step that needs no keyring', async () => {
  const box = new Sandbox();
  const terminal = onTerminal(box, `mcp add two --direct -- srv ${ID} ${KEY}`);
  await terminal.answer(/argument 1.*Cancel/s, DOWN + ENTER);
  await terminal.answer(/argument 2.*Cancel/s, ENTER);
  await terminal.see(/USAGE.*\$\{TWO_TOKEN\}/s);
  expect(await terminal.ended).toBe(2);
  expect(terminal.raw).not.toMatch(new RegExp(`keyring|input:|${KEY}`));
  expect(entries(box, LOCK)).toEqual({});
});

test('a sure secret is refused with no question', async () => {
  const terminal = onTerminal(new Sandbox(), `mcp add d --direct --env API_KEY=${KEY} -- srv`);
  expect(await terminal.see(/USAGE.*\$\{API_KEY\}|keyring/s)).not.toContain('keyring');
  expect(await terminal.ended).toBe(2);
});
