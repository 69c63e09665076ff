import path from 'node:path';
import type { Definition } from '../model/definition.js';
import type { Host } from '../system/host.js';
import type { Entry, Provider } from './provider.js';
import { editorDialect } from './shared/dialects.js';
import { readUsual, STRAY_KEYS, transportOf, USUAL_KEYS, USUAL_TYPES, urlKeyOf, writeUsual } from './shared/fields.js';
import { commonSkills, desktopApp, firstExisting, locator, roamingData, xdgConfig } from './shared/places.js';
import { translator } from './shared/translator.js';

export const windsurf: Provider = {
  ...translator({
    id: 'windsurf',
    title: 'Windsurf',
    transports: ['stdio', 'http', 'sse'],
    dialect: editorDialect('file:[^}]+'),
    coreKeys: { ...USUAL_KEYS, always: [...USUAL_KEYS.always, 'serverUrl', 'transport'] },
    implied: { disabled: false, disabledTools: [] },
    write: (definition) => ({ ...writeUsual(definition), ...(definition.transport === 'sse' && { transport: 'sse' }) }),
    read,
  }),
  programs: ['windsurf', 'devin-desktop'],
  apps: (host) => ['Windsurf', 'Devin'].flatMap((name) => desktopApp(host, name, name)),
  locate: locator({ user: userFile, format: 'json', container: ['mcpServers'] }),
  directExtras: [...STRAY_KEYS, 'cwd', 'oauthClientId', 'oauthClientSecret', 'oauthResource'],
  inherits: 'few',
  login: { steps: (name) => `In Windsurf, open the MCP settings and sign in to ${name}.` },
  needsRestart: true,
  skillsFolder: commonSkills,
};

function read(entry: Entry): Definition {
  const urlKey = urlKeyOf(entry, 'serverUrl');
  const typeKey = entry.transport === undefined ? 'type' : 'transport';
  return readUsual(entry, transportOf(entry, { ...USUAL_TYPES, 'streamable-http': 'http' }, urlKey, typeKey), urlKey);
}

/** The editor is now Devin Desktop. A machine that has only the older folder still runs the older editor. */
function userFile(host: Host): string {
  const devin = path.join(host.platform === 'win32' ? roamingData(host) : xdgConfig(host), 'devin', 'mcp_config.json');
  const legacy = path.join(host.home, '.codeium', 'windsurf');
  return firstExisting([devin, legacy]) === legacy ? path.join(legacy, 'mcp_config.json') : devin;
}
