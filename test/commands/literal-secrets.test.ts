// What the commands say about a literal secret, and that following their advice works.
import { CLAUDE, CURSOR, entries, LOCK, refused, rewrite } from '../support/homes.js';
import { Sandbox } from '../support/sandbox.mjs';

const ID = '9f86d081884c7d659a2feaa0c55ad015';
const KEY = 'q7Xk2PzV9wLm4RtB8nJc5HdY';
const urlWith = (key: string): string => `https://x.example/v2/${key}`;
const DATABASE = `postgres://app:${KEY}@h/db`;

function withEntries(mcpServers: object): Sandbox {
  const box = new Sandbox();
  box.write(CURSOR, { mcpServers }, 0o600);
  return box;
}

test('a name that freed one value does not let a later token in', async () => {
  const box = new Sandbox();
  await box.ok(`mcp add cf --direct --yes --plain token -- srv run ${ID}`);
  await refused(box, `mcp update cf --direct --yes -- srv run ${ID} --token ghp_${'a1'.repeat(18)}`, 'USAGE');
  await box.ok(`mcp update cf --direct --yes -- srv run ${ID} --verbose`);
});

describe('import', () => {
  test('--all frees only the value that was meant', async () => {
    const box = withEntries({ a: { url: urlWith(ID) }, b: { url: urlWith(KEY) } });
    const { skipped, notes } = await box.ok('mcp import --all --yes --plain url');
    expect(entries(box, LOCK)).toEqual({});
    expect(notes.join()).toContain('--plain url does not single out');
    const [name] = /value:\w+/.exec(skipped[0].hint);
    await box.ok(`mcp import --all --yes --plain ${name}`);
    expect(entries(box, LOCK)).toEqual({ a: expect.objectContaining({ plain: [name] }) });
  });

  test.each(['--all', 'a'])('%s refuses a value given to --plain', async (which) => {
    const box = withEntries({ a: { url: urlWith(KEY) } });
    expect(JSON.stringify(await refused(box, `mcp import ${which} --yes --plain ${KEY}`, 'USAGE'))).not.toContain(KEY);
  });

  test.each([
    [{ DATABASE_PASSWORD: KEY }, 'postgres://app:${env:DATABASE_PASSWORD}@h/db'],
    [{ DATABASE_URL: DATABASE }, '${env:DATABASE_URL}'],
  ])('takes the variable in %j, as its refusal says', async (env, written) => {
    const box = withEntries({ db: { command: 'node', env: { DATABASE_URL: DATABASE } } });
    const { hint } = await refused(box, 'mcp import db --yes', 'LITERAL_SECRET', { env: { DATABASE_URL: KEY } });
    expect(hint).toContain("'postgres://app:${DATABASE_PASSWORD}@h/db', or DATABASE_URL to all of it");
    await box.ok('mcp import db --yes', { env });
    expect(entries(box, CURSOR).db.env).toEqual({ DATABASE_URL: written });
  });

  test('takes a variable that holds a whole URL, alone or after a name', async () => {
    const box = withEntries({ a: { url: urlWith(KEY) }, b: { command: 'node', args: [`--dsn=${DATABASE}`] } });
    await box.ok('mcp import --all --yes', { env: { ZAP: urlWith(KEY), DB: DATABASE } });
    expect(entries(box, LOCK)).toMatchObject({ a: { url: '${ZAP}' }, b: { args: ['--dsn=${DB}'] } });
  });
});

describe('a snippet', () => {
  const add = (entry: object): string[] => [
    ...'mcp add a --agents cursor --yes --from-json'.split(' '),
    JSON.stringify(entry),
  ];

  test('with placeholders inside a value is told the whole value to give', async () => {
    const env = { DATABASE_URI: `postgresql://username:password@localhost:5432/dbname?sslpassword=${KEY}` };
    expect((await refused(new Sandbox(), add({ command: 'node', env }), 'USAGE')).hint).toBe(
      "Give --env 'DATABASE_URI=postgresql://VALUE:${DATABASE_PASSWORD}@localhost:5432/dbname?sslpassword=[redacted]'.",
    );
  });

  test("with a secret in Cursor's own setting is told Cursor's spelling", async () => {
    const box = new Sandbox();
    const withSecret = (CLIENT_SECRET: string) => add({ url: urlWith('mcp'), auth: { CLIENT_ID: 'a', CLIENT_SECRET } });
    const [reference] = /\$\{.*?\}/.exec((await refused(box, withSecret(KEY), 'USAGE')).hint);
    await box.ok(withSecret(reference));
    expect(entries(box, CURSOR).a.auth.CLIENT_SECRET).toBe('${env:A_CLIENT_SECRET}');
  });
});

describe('doctor, with a key in the lock', () => {
  const setUrl = (box: Sandbox, url: string): void => rewrite(box, LOCK, ({ servers }) => (servers.eth.url = url));
  const run = (box: Sandbox, line: string) => box.ok(`${/agents-pack (.*)$/.exec(line)[1]} --yes`);

  async function findings(box: Sandbox): Promise<{ message: string; fix: string; path: string }[]> {
    return (await box.ok('mcp doctor')).findings.filter(({ check }) => check === 'literal-secret');
  }

  async function homeFor(agents: string): Promise<Sandbox> {
    const box = new Sandbox();
    await box.ok(`mcp add eth ${urlWith('mcp')} --agents ${agents} --yes`);
    setUrl(box, urlWith(KEY));
    await box.ok('mcp sync --yes');
    return box;
  }

  test.each([
    ['claude,codex', 'update eth --guard'],
    ['claude,cursor', 'sync eth'],
  ])('reports it once for %s, and its fix ends in %s', async (agents, command) => {
    const box = await homeFor(agents);
    const found = await findings(box);
    expect(found).toMatchObject([{ path: box.path(LOCK), message: expect.stringContaining('may have') }]);
    const [fix] = found[0].fix.split('\n');
    expect(fix).toMatch(new RegExp(`\\$\\{ETH_KEY\\}.*${command}$`));
    setUrl(box, urlWith('${ETH_KEY}'));
    expect((await findings(box))[0].fix).toContain('The lock has it no longer');
    await run(box, fix);
    expect(box.read(CLAUDE)).not.toContain(KEY);
    expect(await findings(box)).toEqual([]);
  });

  test('says how to vouch for it', async () => {
    const box = await homeFor('claude,codex');
    await run(box, (await findings(box))[0].fix);
    expect([await findings(box), entries(box, CLAUDE).eth.url]).toEqual([[], urlWith(KEY)]);
  });
});
