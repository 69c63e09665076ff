import fs from 'node:fs';
import path from 'node:path';
import { type Definition, type Scope, TRANSPORTS } from '../model/definition.js';
import { isRecord, type KeyPath } from '../model/json.js';
import { variablesIn } from '../model/references.js';
import { listFolder } from '../system/files.js';
import { folderFrom, type Host } from '../system/host.js';
import type { Project } from '../system/project.js';
import { isBlanked } from './claude-blanked.js';
import type { Entry, Location, Peek, Provider } from './provider.js';
import { BRACED } from './shared/dialects.js';
import { isTextList, readUsual, STRAY_KEYS, transportOf, USUAL_TYPES, writeUsual } from './shared/fields.js';
import { sharedProjectFile } from './shared/places.js';
import { translator } from './shared/translator.js';
import { UnsupportedEntry } from './shared/unsupported.js';

const RESERVED_NAMES = [
  'workspace',
  'computer-use',
  'claude-in-chrome',
  'Claude_Preview',
  'Claude_Browser',
  'remote-devices',
  'hearthbot',
  'claude-code-remote',
  '__proto__',
];

export const claude: Provider = {
  ...translator({
    id: 'claude',
    title: 'Claude Code',
    transports: TRANSPORTS,
    dialect: BRACED,
    write: (definition) => writeUsual(definition, definition.transport),
    read,
    checkDefinition,
  }),
  programs: ['claude'],
  locate,
  refusesName: (name) => (RESERVED_NAMES.includes(name) ? 'Claude Code reserves this name' : undefined),
  directExtras: [...STRAY_KEYS, 'oauth', 'headersHelper', 'cwd'],
  commandExtras: ['headersHelper'],
  inherits: 'all',
  offList: (project) => [...projectKeys(project), 'disabledMcpServers'],
  awaitsTrust,
  verifyArgs: (name) => ['mcp', 'get', name],
  login: {
    args: (name) => ['mcp', 'login', name],
    noBrowserFlag: '--no-browser',
    steps: (name) => `In Claude Code, run /mcp and choose ${name}.`,
  },
  needsRestart: true,
  skillsFolder: (host, project) => path.join(configFolder(host, project), 'skills'),
  pitfalls: { unreadFiles, otherContainers },
};

function read(entry: Entry): Definition {
  const transport = transportOf(entry, { ...USUAL_TYPES, 'streamable-http': 'http', ws: 'ws' });
  if (transport !== 'stdio' && entry.type === undefined) throw new UnsupportedEntry('it has a "url" but no "type"');
  return readUsual(entry, transport);
}

function checkDefinition(definition: Definition): void {
  const blanked = definition.transport !== 'stdio' && variablesIn(definition).find(isBlanked);
  if (blanked) throw new UnsupportedEntry(`it blanks the variable ${blanked} in a URL or header`);
}

function configFolder(host: Host, project?: Project): string {
  return project ? path.join(project.root, '.claude') : folderFrom(host, 'CLAUDE_CONFIG_DIR', '.claude');
}

function unreadFiles(host: Host, project: Project | undefined): string[] {
  const names = ['settings.json', 'settings.local.json', 'mcp.json', '.mcp.json'];
  const displaced = project || userFile(host) === usualFile(host) ? [] : [usualFile(host)];
  return [...names.map((name) => path.join(configFolder(host, project), name)), ...displaced];
}

function otherContainers(root: unknown, project: Project | undefined): KeyPath[] {
  const folders = isRecord(root) && isRecord(root.projects) ? Object.keys(root.projects) : [];
  const here = project && projectKeys(project)[1];
  return folders.filter((folder) => folder !== here).map((folder) => ['projects', folder, 'mcpServers']);
}

function usualFile(host: Host): string {
  return path.join(folderFrom(host, 'CLAUDE_CONFIG_DIR'), '.claude.json');
}

function userFile(host: Host): string {
  const legacy = path.join(configFolder(host), '.config.json');
  const inUse = fs.existsSync(legacy) && fs.statSync(legacy).size > 0;
  return inUse ? legacy : usualFile(host);
}

/** Claude Code spells a Windows path with forward slashes here. */
function projectKeys({ mainRoot }: Project): KeyPath {
  return ['projects', mainRoot.startsWith('/') ? mainRoot : mainRoot.replaceAll('\\', '/')];
}

function locate(host: Host, scope: Scope, project: Project | undefined): Location | undefined {
  if (scope === 'user') return inUserFile(host, []);
  if (!project) return undefined;
  if (scope === 'local') return inUserFile(host, projectKeys(project));
  return sharedProjectFile(project);
}

function inUserFile(host: Host, parent: KeyPath): Location {
  const file = userFile(host);
  const emptyIsDamage = (): string | undefined => {
    const backups = path.join(configFolder(host), 'backups');
    const folder = [backups, path.dirname(file)].find((each) =>
      listFolder(each).some((name) => name.startsWith(`${path.basename(file)}.backup`)),
    );
    return folder && `it is empty, though Claude Code has a backup of it in ${folder}`;
  };
  return { path: file, format: 'json', container: [...parent, 'mcpServers'], locked: true, emptyIsDamage };
}

function awaitsTrust(
  host: Host,
  scope: Scope,
  project: Project | undefined,
  peek: Peek,
  name?: string,
): string | undefined {
  if (scope !== 'project' || !project) return undefined;
  const trusted = peek(userFile(host), 'json', [...projectKeys(project), 'hasTrustDialogAccepted']) === true;
  // A project's own settings count only once its folder is trusted.
  const inProject = trusted ? ['settings.json', 'settings.local.json'] : [];
  const files = [
    path.join(configFolder(host), 'settings.json'),
    ...inProject.map((file) => path.join(project.root, '.claude', file)),
  ];
  const values = (key: string): unknown[] => files.map((file) => peek(file, 'json', [key]));
  const listedIn = (key: string): boolean => values(key).some((list) => isTextList(list) && list.includes(name ?? ''));
  if (listedIn('disabledMcpjsonServers')) {
    return 'Claude Code ignores this server until you take it out of disabledMcpjsonServers in its settings.';
  }
  if (listedIn('enabledMcpjsonServers') || values('enableAllProjectMcpServers').includes(true)) return undefined;
  return 'Claude Code ignores a server in .mcp.json until you start it in this folder and approve that server.';
}
