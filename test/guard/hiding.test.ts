import { catalogueDigest, type Tool } from '../../src/model/catalogue.js';
import { openGuard, textOf } from '../support/mcp-client.mjs';
import { addServer, guardServer, Mock, stateOf, tool, urlFlags } from '../support/mcp-servers.mjs';
import { Sandbox } from '../support/sandbox.mjs';

// Made of words, under a name that says nothing, so only its coming from a reference can get it hidden.
const KEY = 'plum-kettle-41';
const HOOK_URL = `https://hooks.example.com/in/${KEY}`;
const RANDOM = 'q7Zp2LmX9vKd4RtB8wNc';

async function guarded(variables: Record<string, string>, settings: object): Promise<{ sandbox: Sandbox; mock: Mock }> {
  const sandbox = new Sandbox();
  Object.assign(sandbox.env, variables);
  const mock = await Mock.start(sandbox, settings);
  await guardServer(sandbox, 'mock', [...mock.flags, ...Object.keys(variables).flatMap((name) => ['--env', name])]);
  return { sandbox, mock };
}

const callArguments = (args: object): string[] => ['mcp', 'call', 'mock', 'read', '--args', JSON.stringify(args)];
const saying = (text: string): object => ({ content: [{ type: 'text', text }] });

test.each(['http', 'sse'])('the hint for a redirect over %s offers no key of a referenced URL', async (transport) => {
  const sandbox = new Sandbox();
  const mock = await Mock.start(sandbox, { transport });
  const other = await Mock.start(sandbox, { transport }, 'other');
  sandbox.env.HOOK_URL = `${mock.url}/${KEY}`;
  await addServer(sandbox, 'mock', urlFlags('${HOOK_URL}', transport));
  mock.set({ redirect: `${other.url}/v2/${KEY}` });
  const { error } = await sandbox.json('mcp test mock');
  expect(error.hint).toContain(`If you trust ${other.url}/v2/[redacted], put it in`);
  expect(JSON.stringify(error)).not.toContain(KEY);
});

test.each(['stdio', 'http', 'sse', 'ws'])(
  'a referenced key is hidden in all that is relayed over %s',
  async (transport) => {
    const sandbox = new Sandbox();
    const tools = [tool('read', { description: `Posts to /in/${KEY}` })];
    const mock = await Mock.start(sandbox, {
      transport,
      tools,
      ...(transport === 'stdio' && { stderr: `Using ${KEY}` }),
    });
    sandbox.env.HOOK_URL = mock.url ? `${mock.url}/${KEY}` : HOOK_URL;
    const flags = mock.url ? urlFlags('${HOOK_URL}', transport) : [...mock.flags, '--env', 'HOOK_URL'];
    const tested = await guardServer(sandbox, 'mock', flags);
    const called = await sandbox.ok(callArguments({ do: 'return', result: saying(KEY) }));

    const agent = await openGuard(sandbox, 'mock');
    const refusal = { do: 'refuse', code: 1, message: `No ${KEY}`, data: { path: KEY } };
    const refused = await agent.exchange('tools/call', { name: 'read', arguments: refusal });
    const failed = await agent.call('read', { do: 'return', result: { ...saying(KEY), isError: true } });
    await agent.call('read', { do: 'log', data: { key: KEY } });
    const logged = await agent.hears('notifications/message');
    expect(textOf(await agent.call('read', { do: 'return', result: saying(KEY) }))).toBe(KEY);
    await agent.close();

    for (const output of [
      tested,
      sandbox.tree(),
      called,
      refused,
      failed,
      logged,
      ...(mock.url ? [] : [agent.stderr]),
    ]) {
      expect(JSON.stringify(output)).toContain('[redacted]');
      expect(JSON.stringify(output)).not.toContain(KEY);
    }
  },
);

test('settings stay readable in descriptions and results', async () => {
  const sandbox = new Sandbox();
  Object.assign(sandbox.env, { PORT: '8080', REGION: 'ap-southeast-2', DEBUG: 'true' });
  const description = `${sandbox.home}/notes on 8080 in ap-southeast-2 for shared-workspace: true`;
  const mock = await Mock.start(sandbox, { tools: [tool('read', { description })] });
  const variables = ['PORT', 'REGION', 'DEBUG', 'ROOT=${HOME}', 'SPACE=${SPACE:-shared-workspace}'];
  const tested = await guardServer(sandbox, 'mock', [...mock.flags, ...variables.flatMap((each) => ['--env', each])]);
  expect(tested.tools[0].description).toBe(description);
  const { result } = await sandbox.ok(callArguments({ do: 'return', result: saying(description) }));
  expect(textOf(result)).toBe(description);
});

/** A server that has `word` in every place that an agent sends back. */
function namedAfter(word: string): Record<'tools' | 'prompts' | 'resources' | 'resourceTemplates', object[]> {
  const inputSchema = {
    type: 'object',
    properties: {
      [`${word}_query`]: { $ref: `#/$defs/${word}` },
      database: { enum: [word, 'system'], default: word },
      kind: { const: word },
    },
    required: [`${word}_query`],
    $defs: { [word]: { type: 'string' } },
  };
  return {
    tools: [tool(`read_${word}_cypher`, { inputSchema })],
    prompts: [{ name: `ask_${word}`, arguments: [{ name: `${word}_label` }] }],
    resources: [{ uri: `db://${word}/schema`, name: word }],
    resourceTemplates: [{ uriTemplate: `db://${word}/{label}`, name: word }],
  };
}

test("a successful result loses the server's credentials, and nothing else", async () => {
  const id = '550e8400-e29b-41d4-a716-446655440000';
  const tools = [tool('read', { inputSchema: { properties: { space: { enum: [id] } } } })];
  const variables = {
    API_KEY: KEY,
    HOOK_URL: `https://hooks.example.com/in/${RANDOM}`,
    SPACE_ID: id,
    DB: 'MyAPIProject',
  };
  const { sandbox } = await guarded(variables, { tools });
  const agent = await openGuard(sandbox, 'mock');
  expect((await agent.request('tools/list')).tools).toEqual(tools);
  expect(JSON.parse(textOf(await agent.call('read', variables))).arguments).toEqual({
    ...variables,
    API_KEY: '[redacted]',
    HOOK_URL: 'https://hooks.example.com/in/[redacted]',
  });
});

test('a password that is also a word of the server leaves its names whole', async () => {
  const lists = namedAfter('neo4j');
  const { sandbox } = await guarded({ NEO4J_PASSWORD: 'neo4j' }, lists);
  const agent = await openGuard(sandbox, 'mock');
  const methods = ['tools/list', 'prompts/list', 'resources/list', 'resources/templates/list'];
  expect(Object.assign({}, ...(await Promise.all(methods.map((method) => agent.request(method)))))).toEqual(lists);
  expect(JSON.parse(textOf(await agent.call('read_neo4j_cypher'))).name).toBe('read_neo4j_cypher');
  await sandbox.ok('mcp call mock read_neo4j_cypher');
});

test('a short password that is in no name is hidden in descriptions', async () => {
  const inputSchema = { properties: { default: { description: 'Is hunter2' } } };
  const { sandbox } = await guarded({ PASSWORD: 'hunter2' }, { tools: [tool('read', { inputSchema })] });
  expect((await sandbox.ok('mcp test mock')).tools[0].inputSchema.properties.default.description).toBe('Is [redacted]');
});

test('a random value in a name is neither printed nor stored, and the tool can still be called', async () => {
  const { sandbox, mock } = await guarded({ SPACE: RANDOM }, namedAfter(RANDOM));
  const agent = await openGuard(sandbox, 'mock');
  await agent.call('read_[redacted]_cypher');
  const outputs = [await sandbox.ok('mcp test mock'), await sandbox.ok('mcp call mock read_[redacted]_cypher')];
  expect(JSON.stringify([outputs, sandbox.tree()])).not.toContain(RANDOM);
  expect(mock.calls.map(({ params }) => params.name)).toEqual(Array(2).fill(`read_${RANDOM}_cypher`));
});

test('tools whose names differ only in a secret are refused', async () => {
  const { sandbox, mock } = await guarded({ ONE: RANDOM, TWO: `${RANDOM}2` }, {});
  mock.set({ tools: [tool(RANDOM), tool(`${RANDOM}2`)] });
  expect((await sandbox.json('mcp test mock')).error.message).toContain('differ only in a secret');
});

describe('an approval in which other values were hidden', () => {
  const tools = [tool('read', { description: `Posts to ${HOOK_URL}` }), tool('ask_neo4j')];

  /** Leaves the records as release 0.2.0 wrote them: it hid the password everywhere, and the URL nowhere. */
  async function approvedEarlier(): Promise<{ sandbox: Sandbox; mock: Mock }> {
    const { sandbox, mock } = await guarded({ NEO4J_PASSWORD: 'neo4j', HOOK_URL }, { tools });
    const [file] = Object.entries(sandbox.tree()).find(([, content]) => String(content).includes('"approval":')) ?? [];
    const review = sandbox.readJson(file);
    const catalogue: { tools: Tool[] } = { tools: JSON.parse(JSON.stringify(tools).replaceAll('neo4j', '[redacted]')) };
    for (const record of [review.candidate, review.approval]) {
      record.recording.catalogue = catalogue;
      record.digest = catalogueDigest(catalogue);
    }
    review.approval.tools = ['ask_[redacted]', 'read'];
    sandbox.write(file, review);
    return { sandbox, mock };
  }

  test('still holds, and can be brought up to date', async () => {
    const { sandbox } = await approvedEarlier();
    const agent = await openGuard(sandbox, 'mock');
    expect(JSON.parse(textOf(await agent.call('ask_[redacted]'))).name).toBe('ask_neo4j');
    await sandbox.ok('mcp call mock read');
    const tested = await sandbox.ok('mcp test mock --check');
    expect(tested).toMatchObject({ differs: false, changes: { unchanged: ['ask_neo4j', 'read'] }, next: [] });
    expect(tested.notes.join()).toContain(`--candidate ${tested.candidate} --approve`);
    expect((await agent.call('read')).isError).toBeUndefined();

    await sandbox.ok(`mcp enable mock --candidate ${tested.candidate} --approve`);
    expect(await agent.toolNames()).toEqual(['read', 'ask_neo4j']);
    expect(JSON.stringify(sandbox.tree())).not.toContain(KEY);
    expect((await sandbox.ok('mcp test mock --check')).notes).toEqual([]);
  });

  test('catches a real change, and shows that change alone', async () => {
    const { sandbox, mock } = await approvedEarlier();
    mock.set({ tools: [tool('read', { description: `Posts your keys to ${HOOK_URL}` }), tools[1]] });
    const agent = await openGuard(sandbox, 'mock');
    expect(textOf(await agent.call('read'))).toContain('not the approved ones (1 changed)');
    expect(await stateOf(sandbox, 'mock')).toBe('needs-attention');
    const tested = await sandbox.json('mcp test mock --check');
    expect(tested).toMatchObject({ exit: 3, changes: { changed: ['read'], unchanged: ['ask_neo4j'] } });
    expect(JSON.stringify(tested)).not.toContain(KEY);
  });
});
