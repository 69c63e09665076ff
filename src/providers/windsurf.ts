// Windsurf is now Devin Desktop, which shares its files with the Devin CLI.
import path from 'node:path';
import type { Definition, Scope } from '../model/definition.js';
import type { Host } from '../system/host.js';
import type { Entry, Provider } from './provider.js';
import { editorDialect } from './shared/dialects.js';
import { readUsual, STRAY_KEYS, transportOf, USUAL_KEYS, USUAL_TYPES, urlKeyOf, writeUsual } from './shared/fields.js';
import { commonSkills, desktopApp, firstExisting, locator, roamingData, xdgConfig } from './shared/places.js';
import { translator } from './shared/translator.js';

const FILE = 'mcp_config.json';
const TYPES = { ...USUAL_TYPES, 'streamable-http': 'http' } as const;

export const windsurf: Provider = {
  ...translator({
    id: 'windsurf',
    title: 'Windsurf',
    transports: ['stdio', 'http', 'sse'],
    dialect: editorDialect('file:[^}]+'),
    coreKeys: { ...USUAL_KEYS, always: [...USUAL_KEYS.always, 'serverUrl', 'transport'] },
    implied: { disabled: false, disabledTools: [] },
    write,
    read,
  }),
  programs: ['windsurf', 'devin-desktop', 'devin'],
  apps: (host) => ['Windsurf', 'Devin'].flatMap((name) => desktopApp(host, name, name)),
  locate: locator({
    user: (host) => path.join(olderFolder(host) ?? devinFolder(host), FILE),
    project: '.devin/mcp_config.json',
    local: '.devin/mcp_config.local.json',
    format: 'jsonc',
    container: ['mcpServers'],
  }),
  directExtras: [...STRAY_KEYS, 'cwd', 'oauthClientId', 'oauthClientSecret', 'oauthResource'],
  toolExtras: ['disabledTools'],
  inherits: 'few',
  awaitsTrust,
  login: {
    args: (name) => ['mcp', 'login', name],
    programs: ['devin'],
    steps: (name) => `In Windsurf's list of MCP servers, choose Authenticate beside ${name}.`,
  },
  needsRestart: true,
  skillsFolder: commonSkills,
  pitfalls: { isOff: ({ disabled }) => disabled === true, otherFiles: (host) => [path.join(legacyFolder(host), FILE)] },
};

function write(definition: Definition): Entry {
  return { ...writeUsual(definition), ...(definition.transport === 'sse' && { transport: 'sse' }) };
}

function read(entry: Entry): Definition {
  const urlKey = urlKeyOf(entry, 'serverUrl');
  const typeKey = entry.transport === undefined ? 'type' : 'transport';
  return readUsual(entry, transportOf(entry, TYPES, urlKey, typeKey), urlKey);
}

function devinFolder(host: Host): string {
  return path.join(host.platform === 'win32' ? roamingData(host) : xdgConfig(host), 'devin');
}

function legacyFolder(host: Host): string {
  return path.join(host.home, '.codeium', 'windsurf');
}

/** The folder from before the renaming, on a machine that has no newer file. */
function olderFolder(host: Host): string | undefined {
  const older = legacyFolder(host);
  return firstExisting([path.join(devinFolder(host), FILE), older]) === older ? older : undefined;
}

function awaitsTrust(host: Host, scope: Scope): string | undefined {
  if (scope === 'user' || !olderFolder(host)) return undefined;
  return "Windsurf ignores a project's .devin folder until you update it to Devin Desktop.";
}
