import { ADD_DOCS, CLAUDE, CODEX, CURSOR, DOCS_URL, rewrite } from '../support/homes.js';
import { Sandbox } from '../support/sandbox.mjs';

const CANARY = 'canary-7f3a9c1e5b';

const PLANTED = {
  header: { type: 'http', url: DOCS_URL, headers: { Authorization: `Bearer ${CANARY}` } },
  variable: { command: 'run', env: { API_KEY: CANARY } },
  flag: { command: 'run', args: ['--token', CANARY, `--api-key=${CANARY}`, '-e', `DB_PASSWORD=${CANARY}`] },
  database: { command: 'run', args: [`postgres://app:${CANARY}@db.example.com/shop`] },
  query: { type: 'http', url: `${DOCS_URL}?a=1&access_token=${CANARY}` },
  userinfo: { type: 'http', url: `https://me:${CANARY}@example.com/mcp` },
  extras: { type: 'http', url: DOCS_URL, oauth: { clientSecret: CANARY }, headersHelper: `sign --secret ${CANARY}` },
  broken: { url: 5, env: { TOKEN: CANARY } },
};

async function expectNoLeak(box, commands) {
  const env = { SOME_TOKEN: CANARY, DEBUG: '*' };
  for (const command of commands) {
    const argv = ['mcp', ...(typeof command === 'string' ? command.split(' ') : command)];
    const outputs = await Promise.all([box.run(argv, { env }), box.run([...argv, '--json'], { env })]);
    expect(JSON.stringify([argv.slice(1, 3).join(' ').replace(CANARY, ''), outputs])).not.toContain(CANARY);
    expect(JSON.stringify(outputs)).not.toContain('INTERNAL');
  }
  expect(JSON.stringify(box.tree('.agents-pack'))).not.toContain(CANARY);
}

test("a secret in the agents' files reaches no output and no file of ours", async () => {
  const box = new Sandbox();
  box.write(CLAUDE, { mcpServers: PLANTED });
  box.write(CURSOR, { mcpServers: { variable: { command: 'other', env: { INNOCENT: CANARY, TOKEN: CANARY } } } });
  box.write(CODEX, `[mcp_servers.near]\nurl = "${DOCS_URL}"\nhttp_headers = { X-Api-Key = "${CANARY}" }\n`);
  await box.ok(ADD_DOCS);
  rewrite(box, CLAUDE, ({ mcpServers }) =>
    Object.assign(mcpServers.docs, { url: `${DOCS_URL}?t=${CANARY}`, headers: { 'X-Odd': CANARY } }),
  );
  await expectNoLeak(box, [
    ...[
      'status',
      'discover',
      'list',
      'get docs',
      'sync --force --dry-run',
      'remove docs --force --dry-run',
      'remove docs --yes',
    ],
    ...Object.keys(PLANTED).flatMap((name) => [
      `import ${name} --dry-run`,
      `approve ${name} --origin discovered --from claude --yes`,
    ]),
    ...['import --all --yes', 'sync --force --yes', 'history', 'undo --yes'],
  ]);
});

test('a secret that is typed is never repeated, in usage errors either', async () => {
  const box = new Sandbox();
  await box.ok(`${ADD_DOCS} -H X-Key:\${SOME_TOKEN}`);
  await expectNoLeak(box, [
    ['add', 'a', DOCS_URL, '-H', `Authorization: Bearer ${CANARY}`, '--yes'],
    ['add', 'a', DOCS_URL, '-H', `Bearer ${CANARY}`],
    ['add', 'a', DOCS_URL, '-H', `X-Key: \${KEY:-${CANARY}}`, '--yes'],
    ['add', 'a', `run --password ${CANARY}`],
    `add a https://me:${CANARY}@example.com --no-such-flag`,
    `add https://me:${CANARY}@example.com`,
    `add a ${DOCS_URL}?key=${CANARY} --yes`,
    `add a ${DOCS_URL} --token=${CANARY}`,
    `add a ${DOCS_URL} ${CANARY}`,
    `add a -t ${CANARY}`,
    `add a ${DOCS_URL} --timeout ${CANARY}`,
    `add a ${DOCS_URL} --callback-port ${CANARY}`,
    `add a ${DOCS_URL} --agents ${CANARY}`,
    `add a --command run -e TOKEN=${CANARY}`,
    `add a --command run -e ${CANARY}`,
    `update docs -H X-Key:${CANARY} --yes`,
    `secret set docs id ${CANARY}`,
    `secret set docs ${CANARY}`,
    `call docs tool --args {${CANARY}`,
    `list ${CANARY}`,
    `${CANARY} x`,
    'get docs',
  ]);
});

test('a broken file is never quoted', async () => {
  const box = new Sandbox();
  await box.ok(ADD_DOCS);
  box.write(CODEX, `token = "${CANARY}\n`);
  box.write(CLAUDE, `{"token": ${CANARY}}`);
  await expectNoLeak(box, ['status', 'discover', 'sync --yes', 'import --all --yes', 'remove docs --yes']);
});
