// The client scenarios of the protocol's official conformance suite, each through the built CLI.
import path from 'node:path';
import { shellLine } from '../../src/model/text.js';
import { startKeyring } from '../support/keyring.mjs';
import { Sandbox } from '../support/sandbox.mjs';
import { ourProgram, PROGRAMS, suiteNode } from './support/programs.js';

const SUITE = path.join(PROGRAMS, 'conformance');

const PASSING = `
  metadata-default metadata-var1 metadata-var2 metadata-var3 basic-cimd pre-registration resource-mismatch
  scope-from-www-authenticate scope-from-scopes-supported scope-omitted-when-undefined scope-step-up scope-retry-limit
  token-endpoint-auth-basic token-endpoint-auth-post token-endpoint-auth-none 2025-03-26-oauth-endpoint-fallback
  offline-access-scope offline-access-not-supported client-credentials-jwt client-credentials-basic
`
  .trim()
  .split(/\s+/)
  .map((name) => `auth/${name}`);

/** docs/login.md says why. */
const FAILING = {
  'auth/2025-03-26-oauth-metadata-backcompat': /names another issuer/,
  'auth/cross-app-access-complete-flow': /unsupported_grant_type/,
};

async function run(scenario: string) {
  const sandbox = new Sandbox();
  await startKeyring(sandbox);
  const command = shellLine([process.execPath, ourProgram('client')]);
  const args = ['client', '--command', command, '--scenario', scenario, '--timeout', '90000'];
  const { code, stdout, stderr } = await sandbox.exec(suiteNode(), [SUITE, ...args]);
  return { code, output: stdout + stderr };
}

test('every auth scenario of the suite is listed here', async () => {
  const { stdout } = await new Sandbox().exec(suiteNode(), [SUITE, 'list', '--client']);
  expect(stdout.match(/auth\/[\w-]+/g).sort()).toEqual([...PASSING, ...Object.keys(FAILING)].sort());
});

// The suite's exit code also counts a warning as a failure.
test.each([...PASSING, 'initialize', 'tools_call', 'sse-retry'])('%s passes', async (scenario) => {
  const { code, output } = await run(scenario);
  expect(code === 0 ? 'passed' : output).toBe('passed');
});

test.each(Object.entries(FAILING))('%s fails, for the reason that the docs give', async (scenario, reason) => {
  const { code, output } = await run(scenario);
  expect(output).toMatch(reason);
  expect(code).toBe(1);
});
