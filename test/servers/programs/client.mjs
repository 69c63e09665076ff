// The client that the conformance suite runs: the built CLI, used as a person would use it.
import { installBrowser } from '../../support/browser.mjs';
import { openGuard, textOf } from '../../support/mcp-client.mjs';
import { addServer, urlFlags } from '../../support/mcp-servers.mjs';
import { Sandbox } from '../../support/sandbox.mjs';

const { MCP_CONFORMANCE_SCENARIO: scenario, MCP_CONFORMANCE_CONTEXT = '{}', DBUS_SESSION_BUS_ADDRESS } = process.env;
const context = JSON.parse(MCP_CONFORMANCE_CONTEXT);
/** The suite expects this very address. */
const DOCUMENT = 'https://conformance-test.local/client-metadata.json';
const ARGUMENTS = { add_numbers: { a: 1, b: 2 } };

const box = new Sandbox();
const isForCi = scenario.includes('client-credentials');
// A CI runner has no keyring.
if (!isForCi) Object.assign(box.env, { DBUS_SESSION_BUS_ADDRESS });
installBrowser(box);

function clientFlags() {
  const secret = context.client_secret ?? context.private_key_pem;
  if (!secret) return scenario === 'auth/basic-cimd' ? ['--client-id', DOCUMENT] : [];
  const flags = ['--client-id', context.client_id, '--client-secret'];
  box.env.CLIENT_SECRET = isForCi ? secret : '';
  return [
    ...flags,
    ...(isForCi ? ['${CLIENT_SECRET}', '--client-credentials'] : ['${input:secret}', '--secret', 'secret']),
  ];
}

/** Does what an error says: logs in, and tries once more. */
async function loggingInIfTold(attempt) {
  const told = await attempt();
  if (!told?.includes('agents-pack mcp login')) return told;
  await box.ok('mcp login it');
  return attempt();
}

try {
  await addServer(box, 'it', [...urlFlags(process.argv.at(-1), 'http'), ...clientFlags()], {
    input: context.client_secret,
  });
  let tested;
  const refused = await loggingInIfTold(async () => {
    tested = await box.json('mcp test it');
    return tested.error && JSON.stringify(tested.error);
  });
  if (refused) throw new Error(refused);
  await box.ok(['mcp', 'enable', 'it', '--candidate', tested.candidate, '--approve']);
  const agent = await openGuard(box, 'it');
  for (const name of await agent.toolNames()) {
    const failed = await loggingInIfTold(async () => {
      const result = await agent.call(name, ARGUMENTS[name]);
      return result.isError ? textOf(result) : undefined;
    });
    if (failed) throw new Error(failed);
  }
  await agent.close();
} finally {
  box.close();
}
