import { entries, LOCK } from '../support/homes.js';
import { startKeyring } from '../support/keyring.mjs';
import { ENTER, onTerminal } from '../support/pty.js';
import { Sandbox } from '../support/sandbox.mjs';

const KEY = 'q7Xk2PzV9wLm4RtB8nJc5HdY';

test.each([KEY, `--token ${KEY}`])('choosing the keyring for %s overrules --direct', async (args) => {
  const box = new Sandbox();
  await startKeyring(box);
  const terminal = onTerminal(box, `mcp add d --direct -- srv ${args}`);
  await terminal.answer(/keyring.*No/s, ENTER);
  await terminal.answer(/Consent to d.*No/s, ENTER);
  await terminal.ended;
  expect(entries(box, LOCK).d).toMatchObject({ route: 'guarded', args: expect.arrayContaining(['${input:token}']) });
});
