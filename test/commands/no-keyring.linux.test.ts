// A sandbox's session bus leads nowhere. Only on Linux does that put the real keyring out of reach.
import fs from 'node:fs';
import { CLAUDE, refused } from '../support/homes.js';
import { Sandbox } from '../support/sandbox.mjs';

const input = 'canary-7f3a9c1e5b';
// Unique, so that no key of an earlier run is mistaken for this one's.
const NAME = `tickets-${crypto.randomUUID()}`;
const ADD = `mcp add ${NAME} --command node --env TOKEN=\${input:my-token}`;

async function expectClearRefusal(box: Sandbox, command: string): Promise<void> {
  const error = await refused(box, command, 'KEYRING_UNAVAILABLE', { input });
  expect(error.hint).toContain('${VAR} or ${file:PATH}');
  expect(JSON.stringify(error)).not.toContain(input);
  if (fs.existsSync('/proc/keys')) expect(fs.readFileSync('/proc/keys', 'utf8')).not.toContain(NAME);
}

test('add --secret is refused, and adds nothing', async () => {
  await expectClearRefusal(new Sandbox(), `${ADD} --secret my-token`);
});

test('secret set is refused', async () => {
  const box = new Sandbox();
  await box.ok(ADD);
  await expectClearRefusal(box, `mcp secret set ${NAME} my-token`);
});

test("import --guard is refused, and leaves the secret's only copy where it is", async () => {
  const box = new Sandbox();
  box.write(CLAUDE, { mcpServers: { [NAME]: { command: 'node', env: { TOKEN: input } } } });
  await expectClearRefusal(box, `mcp import ${NAME} --guard --yes`);
});
