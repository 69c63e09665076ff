import path from 'node:path';
import { PROVIDER_IDS, type ProviderId, type Scope } from '../../src/model/definition.js';
import { isInstalled, PROVIDERS, programOf } from '../../src/providers/index.js';
import type { Location, Peek } from '../../src/providers/provider.js';
import type { Host } from '../../src/system/host.js';
import type { Project } from '../../src/system/project.js';
import { Sandbox } from '../support/sandbox.mjs';
import { hostAt } from './helpers.js';

let box: Sandbox;
let project: Project;

beforeEach(() => {
  box = new Sandbox({ programs: [] });
  project = { root: box.path('tree'), mainRoot: box.path('shop') };
});

const on = (platform: NodeJS.Platform, env: Host['env'] = {}): Host => hostAt(box.home, platform, env);
const locate = (id: ProviderId, scope: Scope, host = on('linux')): Location | undefined =>
  PROVIDERS[id].locate(host, scope, scope === 'user' ? undefined : project);

describe('files', () => {
  const [mac, roaming] = ['Library/Application Support', 'AppData/Roaming'];

  test.each<[ProviderId, file: string, linux: string, darwin: string, win32: string]>([
    ['claude', '.claude.json', '.', '.', '.'],
    ['codex', '.codex/config.toml', '.', '.', '.'],
    ['cursor', '.cursor/mcp.json', '.', '.', '.'],
    ['gemini', '.gemini/settings.json', '.', '.', '.'],
    ['copilot', '.copilot/mcp-config.json', '.', '.', '.'],
    ['opencode', 'opencode/opencode.json', '.config', '.config', '.config'],
    ['vscode', 'Code/User/mcp.json', '.config', mac, roaming],
    ['claude-desktop', 'Claude/claude_desktop_config.json', '.config', mac, roaming],
    ['windsurf', 'devin/mcp_config.json', '.config', '.config', roaming],
    ['zed', 'settings.json', '.config/zed', '.config/zed', `${roaming}/Zed`],
  ])("%s: the user's file on each platform", (id, file, ...folders) => {
    const found = (['linux', 'darwin', 'win32'] as const).map((platform) => locate(id, 'user', on(platform))?.path);
    expect(found).toEqual(folders.map((folder) => box.path(`${folder}/${file}`)));
  });

  test.each<[ProviderId, NodeJS.Platform, string, string]>([
    ['claude', 'linux', 'CLAUDE_CONFIG_DIR', '.claude.json'],
    ['codex', 'linux', 'CODEX_HOME', 'config.toml'],
    ['gemini', 'linux', 'GEMINI_CLI_HOME', '.gemini/settings.json'],
    ['copilot', 'linux', 'COPILOT_HOME', 'mcp-config.json'],
    ['opencode', 'darwin', 'XDG_CONFIG_HOME', 'opencode/opencode.json'],
    ['vscode', 'win32', 'APPDATA', 'Code/User/mcp.json'],
    ['zed', 'linux', 'FLATPAK_XDG_CONFIG_HOME', 'zed/settings.json'],
  ])('%s on %s follows %s', (id, platform, variable, file) => {
    expect(locate(id, 'user', on(platform, { [variable]: box.path('moved') }))?.path).toBe(box.path(`moved/${file}`));
  });

  test.each<[ProviderId, NodeJS.Platform, string]>([
    ['claude', 'linux', '.claude/.config.json'],
    ['opencode', 'linux', '.config/opencode/opencode.jsonc'],
    ['windsurf', 'darwin', '.codeium/windsurf/mcp_config.json'],
    [
      'claude-desktop',
      'win32',
      'AppData/Local/Packages/Claude_x1/LocalCache/Roaming/Claude/claude_desktop_config.json',
    ],
  ])('%s on %s uses %s where it exists', (id, platform, file) => {
    box.write(file, {});
    expect(locate(id, 'user', on(platform))?.path).toBe(box.path(file));
  });

  test('Claude Code skips an empty legacy file', () => {
    box.write('.claude/.config.json', '');
    expect(locate('claude', 'user')?.path).toBe(box.path('.claude.json'));
  });

  test.each<[ProviderId, string | undefined]>([
    ['claude', '.mcp.json'],
    ['codex', '.codex/config.toml'],
    ['cursor', '.cursor/mcp.json'],
    ['gemini', '.gemini/settings.json'],
    ['copilot', '.mcp.json'],
    ['opencode', 'opencode.json'],
    ['vscode', '.vscode/mcp.json'],
    ['claude-desktop', undefined],
    ['windsurf', '.devin/mcp_config.json'],
    ['zed', '.zed/settings.json'],
  ])("%s: the project's file is %s", (id, file) => {
    expect(locate(id, 'project')?.path).toBe(file && path.join(project.root, file));
  });

  test("local scope is Claude Code's, under the main worktree, and Windsurf's", () => {
    expect(PROVIDER_IDS.filter((id) => locate(id, 'local'))).toEqual(['claude', 'windsurf']);
    project.mainRoot = 'C:\\src\\shop';
    expect(locate('claude', 'local', on('win32'))).toMatchObject({
      path: box.path('.claude.json'),
      container: ['projects', 'C:/src/shop', 'mcpServers'],
      locked: true,
    });
    expect(PROVIDERS.claude.offList?.(project)).toEqual(['projects', 'C:/src/shop', 'disabledMcpServers']);
  });

  test.each(['.claude.json.backup', '.claude/backups/.claude.json.backup.1'])(
    'an empty file beside %s is damage',
    (file) => {
      expect(locate('claude', 'user')?.emptyIsDamage?.()).toBeUndefined();
      box.write(file, {});
      expect(locate('claude', 'user')?.emptyIsDamage?.()).toContain(path.dirname(box.path(file)));
    },
  );

  test('skills', () => {
    const folders = (within?: Project): Set<unknown> =>
      new Set(PROVIDER_IDS.map((id) => PROVIDERS[id].skillsFolder?.(on('linux'), within)));
    const below = (top: string): Set<unknown> =>
      new Set([path.join(top, '.claude/skills'), path.join(top, '.agents/skills'), undefined]);
    expect(folders()).toEqual(below(box.home));
    expect(folders(project)).toEqual(below(project.root));
  });
});

describe('being installed', () => {
  test('by the first of its programs on PATH', () => {
    const host = on('linux', { PATH: box.bin });
    expect(PROVIDER_IDS.filter((id) => isInstalled(host, PROVIDERS[id]))).toEqual([]);
    for (const name of ['cursor', 'cursor-agent']) box.program(name);
    expect(programOf(host, PROVIDERS.cursor)).toBe(path.join(box.bin, 'cursor-agent'));
    expect(isInstalled(host, PROVIDERS.cursor)).toBe(true);
  });

  test.each<[ProviderId, NodeJS.Platform, string]>([
    ['cursor', 'darwin', 'Applications/Cursor.app'],
    ['vscode', 'win32', 'AppData/Local/Programs/Microsoft VS Code'],
    ['claude-desktop', 'win32', 'AppData/Local/Packages/Claude_x1'],
  ])('%s on %s by its app', (id, platform, app) => {
    box.write(`${app}/file`, '');
    expect(isInstalled(on(platform), PROVIDERS[id])).toBe(true);
  });
});

describe('trust', () => {
  const awaits = (id: ProviderId, scope: Scope, files: Record<string, object> = {}): string | undefined => {
    const peek: Peek = (file, _format, keyPath) =>
      keyPath.reduce<unknown>(
        (value, key) => (value as Record<string, unknown> | undefined)?.[key],
        Object.entries(files).find(([name]) => box.path(name) === file)?.[1],
      );
    return PROVIDERS[id].awaitsTrust?.(on('linux'), scope, project, peek, 'docs');
  };

  test("Claude Code needs approval, and takes a project's word for it only in a trusted folder", () => {
    const approved = { 'tree/.claude/settings.local.json': { enabledMcpjsonServers: ['docs'] } };
    const trusted = { '.claude.json': { projects: { [project.mainRoot]: { hasTrustDialogAccepted: true } } } };
    const rejected = { '.claude/settings.json': { disabledMcpjsonServers: ['docs'] } };
    expect(awaits('claude', 'user')).toBeUndefined();
    expect(awaits('claude', 'project', approved)).toContain('approve');
    expect(awaits('claude', 'project', { ...approved, ...trusted })).toBeUndefined();
    expect(awaits('claude', 'project', { ...approved, ...trusted, ...rejected })).toContain('disabledMcpjsonServers');
  });

  test('Codex and Copilot CLI need a trusted folder for a project', () => {
    const files = {
      '.codex/config.toml': { projects: { [project.mainRoot]: { trust_level: 'trusted' } } },
      '.copilot/config.json': { trustedFolders: [box.home] },
    };
    for (const id of ['codex', 'copilot'] as const) {
      expect(awaits(id, 'user')).toBeUndefined();
      expect(awaits(id, 'project')).toContain('trust');
      expect(awaits(id, 'project', files)).toBeUndefined();
    }
  });

  test("Gemini CLI needs one for the user's servers too, and the closest rule decides", () => {
    const withRules = (rules: object): string | undefined =>
      awaits('gemini', 'user', { '.gemini/trustedFolders.json': rules });
    expect(withRules({})).toContain('trust');
    expect(withRules({ [project.mainRoot]: 'TRUST_PARENT' })).toBeUndefined();
    expect(withRules({ [box.home]: 'TRUST_FOLDER', [project.root]: 'DO_NOT_TRUST' })).toContain('trust');
  });
});
