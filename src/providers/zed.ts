import path from 'node:path';
import type { Definition } from '../model/definition.js';
import type { Host } from '../system/host.js';
import type { Entry, Provider } from './provider.js';
import { readUsual, STRAY_KEYS, transportOf, USUAL_KEYS, USUAL_TYPES, writeUsual } from './shared/fields.js';
import { commonSkills, desktopApp, locator, roamingData, xdgConfig } from './shared/places.js';
import { translator } from './shared/translator.js';
import { UnsupportedEntry } from './shared/unsupported.js';

export const zed: Provider = {
  ...translator({
    id: 'zed',
    title: 'Zed',
    transports: ['stdio', 'http'],
    coreKeys: { ...USUAL_KEYS, always: [...USUAL_KEYS.always, 'settings'] },
    implied: { enabled: true, remote: false, source: 'custom' },
    // Some versions skip a command that has no `args`.
    write: (definition) => ({
      ...writeUsual(definition),
      ...(definition.transport === 'stdio' && { args: definition.args }),
    }),
    read,
  }),
  programs: ['zed', 'zeditor', 'zedit'],
  apps: (host) => desktopApp(host, 'Zed', 'Zed'),
  locate: locator({
    user: (host) => path.join(configFolder(host), 'settings.json'),
    project: '.zed/settings.json',
    format: 'jsonc',
    container: ['context_servers'],
  }),
  directExtras: [...STRAY_KEYS, 'oauth', 'remote'],
  inherits: 'all',
  awaitsTrust: (_host, scope) =>
    scope === 'project' ? 'Zed ignores .zed/settings.json until you trust this worktree.' : undefined,
  login: { steps: (name) => `In Zed, open the agent settings and choose Authenticate beside ${name}.` },
  needsRestart: false,
  skillsFolder: commonSkills,
  pitfalls: {
    isOpaque: (_name, { settings }) => (settings === undefined ? undefined : 'it belongs to an extension'),
    isOff: ({ enabled }) => enabled === false,
  },
};

function read(entry: Entry): Definition {
  if (entry.settings !== undefined)
    throw new UnsupportedEntry('it belongs to an extension, which starts the server itself');
  // Zed ignores a `type`, and speaks HTTP to every URL.
  return readUsual(entry, transportOf(entry, USUAL_TYPES) === 'stdio' ? 'stdio' : 'http');
}

function configFolder(host: Host): string {
  if (host.platform === 'win32') return path.join(roamingData(host), 'Zed');
  if (host.platform === 'darwin') return path.join(host.home, '.config', 'zed');
  return path.join(host.env.FLATPAK_XDG_CONFIG_HOME || xdgConfig(host), 'zed');
}
