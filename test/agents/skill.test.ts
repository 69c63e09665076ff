import { AGENT_IDS } from './support/agents.js';
import { RealAgent } from './support/real-agent.js';

test.each(AGENT_IDS)('%s tells its model of the skill, until it is removed', async (id) => {
  const agent = new RealAgent(id);
  await agent.sandbox.ok('skill install --yes');
  expect((await agent.prompt()).heard).toContain('ap-add-mcp');

  await agent.sandbox.ok('skill remove --yes');
  expect((await agent.prompt()).heard).not.toContain('ap-add-mcp');
});
