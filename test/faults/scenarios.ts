// Every changing command, each in a home where it has work to do.
import fs from 'node:fs';
import path from 'node:path';
import { add, crash, FILES, LOCK, RECOVER, withUnrelatedEdit } from '../support/faults.mjs';
import { addServer, Mock } from '../support/mcp-servers.mjs';
import type { Sandbox } from '../support/sandbox.mjs';

export interface Scenario {
  /** Prepares the home once, and gives the command. The home is furnished and manages `docs`, unless it is `bare`. */
  prepare(sandbox: Sandbox): Promise<string> | string;
  /** Runs before each trial, for what a copy of the home does not keep. */
  renew?(sandbox: Sandbox): Promise<void> | void;
  bare?: boolean;
}

const UPDATE = 'mcp update docs --url https://example.com/somewhere/else --yes';

function after(earlier: string, command: string): Scenario['prepare'] {
  return async (sandbox) => {
    await sandbox.ok(earlier);
    return command;
  };
}

async function consented(sandbox: Sandbox): Promise<string> {
  await addServer(sandbox, 'mock', (await Mock.start(sandbox)).flags);
  return 'mcp test mock';
}

function hardLink(sandbox: Sandbox): void {
  const folder = fs.mkdtempSync(path.join(sandbox.root, 'links-'));
  for (const name of [FILES.claude, FILES.codex]) {
    fs.linkSync(sandbox.path(name), path.join(folder, path.basename(name)));
  }
}

/** One file is edited afterwards, so that recovery both puts snapshots back and reverses an entry alone. */
async function crashAndEdit(sandbox: Sandbox): Promise<void> {
  await crash(sandbox, UPDATE);
  for (const name of [FILES.codex, LOCK]) sandbox.write(name, withUnrelatedEdit(name, sandbox.read(name)));
}

export const SCENARIOS: Record<string, Scenario> = {
  add: { prepare: () => add('wiki') },
  remove: { prepare: () => 'mcp remove docs --yes' },
  'the first add': { bare: true, prepare: () => add('wiki') },
  'add to a project': {
    prepare: (sandbox) => {
      sandbox.project();
      return `${add('wiki')} --scope project`;
    },
  },
  'add in place': { prepare: () => add('wiki'), renew: hardLink },
  'remove in place': { prepare: () => 'mcp remove docs --yes', renew: hardLink },
  update: { prepare: () => UPDATE },
  sync: {
    prepare: (sandbox) => {
      sandbox.write(LOCK, sandbox.read(LOCK).replace('example.com', 'example.org'));
      return 'mcp sync --yes';
    },
  },
  disable: { prepare: () => 'mcp disable docs --yes' },
  enable: { prepare: after('mcp disable docs --yes', 'mcp enable docs --yes') },
  undo: { prepare: after(UPDATE, 'mcp undo --yes') },
  import: {
    prepare: (sandbox) => {
      const { mcpServers } = sandbox.readJson(FILES.cursor);
      sandbox.write(FILES.cursor, { mcpServers: { ...mcpServers, wiki: { url: 'https://example.com/wiki' } } });
      return 'mcp import wiki --agents claude,codex --yes';
    },
  },
  approve: { prepare: after('mcp add tool --command node --yes', 'mcp approve tool --yes') },
  test: { prepare: consented },
  'enable with an approval': {
    prepare: async (sandbox) => {
      const { candidate } = await sandbox.ok(await consented(sandbox));
      return `mcp enable mock --candidate ${candidate} --approve`;
    },
  },
  'skill install': { prepare: () => 'skill install --yes' },
  'skill remove': { prepare: after('skill install --yes', 'skill remove --yes') },
  recovery: { prepare: () => RECOVER, renew: crashAndEdit },
  'recovery in place': {
    prepare: () => RECOVER,
    renew: (sandbox) => {
      hardLink(sandbox);
      return crashAndEdit(sandbox);
    },
  },
};
