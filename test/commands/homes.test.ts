import fs from 'node:fs';
import path from 'node:path';
import { ADD_DOCS, ALL_CLEAN, states } from '../support/homes.js';
import { repository, Sandbox } from '../support/sandbox.mjs';

const { homes } = JSON.parse(fs.readFileSync(path.join(repository, 'test/fixtures/homes.json'), 'utf8'));

function moveIn({ files }) {
  const box = new Sandbox();
  for (const [name, { text, base64, mode, link }] of Object.entries(files)) {
    if (link) {
      fs.mkdirSync(path.dirname(box.path(name)), { recursive: true });
      fs.symlinkSync(link, box.path(name));
    } else {
      box.write(name, text ?? Buffer.from(base64, 'base64'), mode && Number.parseInt(mode, 8));
    }
  }
  return box;
}

function isSubsequence(small, large) {
  let at = 0;
  for (const character of large) if (character === small[at]) at++;
  return at === small.length;
}

const withoutEmptyContainer = (text) => text.replace(/\s/g, '').replace(/,?"mcpServers":\{\}(?=\}$)/, '');

test.each(homes.filter((home) => home.expect === 'ok'))(
  '$name: add only inserts, and remove takes it back',
  async (home) => {
    const box = moveIn(home);
    const before = box.tree();
    const preview = await box.run(ADD_DOCS.replace('--yes', '--dry-run'));
    expect(box.tree()).toEqual(before);
    const added = await box.run(ADD_DOCS);
    expect(added.code).toBe(0);
    expect(await states(box, 'docs')).toEqual(ALL_CLEAN);
    const during = box.tree();
    for (const [name, content] of Object.entries(before)) expect(isSubsequence(content, during[name])).toBe(true);
    expect(preview.stdout + added.stdout + JSON.stringify(box.tree('.agents-pack'))).not.toContain('not-a-real-secret');

    await box.ok('mcp remove docs --yes');
    const after = box.tree();
    for (const [name, content] of Object.entries(before)) {
      const hadNoServers = /claude\.json|mcp\.json/.test(name) && /empty|state-only/.test(home.name);
      if (hadNoServers)
        expect(withoutEmptyContainer(after[name]).replace(/\{\}$/, '')).toBe(
          withoutEmptyContainer(content).replace(/\{\}$/, ''),
        );
      else expect(after[name]).toBe(content);
    }
  },
);

const CAUSES = {
  'readonly-store-link': /config\.toml.*read-only.*\[mcp_servers\.docs\]\s+url = /s,
  'claude-truncated': /\.claude\.json, line 5.*ends/,
  'claude-zero-bytes': /\.claude\.json, line 1.*empty/,
  'cursor-missing-comma': /mcp\.json, line 4.*comma/,
  'utf16-file': /mcp\.json, line 1.*UTF-16/,
  'toml-duplicate-table': /config\.toml, line 4.*twice/,
  'docs-unmanaged-toml': /config\.toml.*does not manage/,
  'docs-unmanaged-same-url': /mcp\.json.*does not manage/,
};

test.each(homes.filter((home) => home.expect === 'refuse'))(
  '$name: refused with its cause, and nothing changes',
  async (home) => {
    const box = moveIn(home);
    const before = box.tree();
    const { code, stdout, stderr } = await box.run(ADD_DOCS);
    expect(code).toBe(1);
    expect(stderr).toMatch(CAUSES[home.name]);
    expect(stdout + stderr).not.toMatch(/wiki|tickets/);
    expect(box.tree()).toEqual(before);
    expect(box.exists('.agents-pack')).toBe(false);
  },
);
