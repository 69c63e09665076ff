import path from 'node:path';
import type { Definition } from '../model/definition.js';
import { listFolder } from '../system/files.js';
import type { Host } from '../system/host.js';
import type { Entry, Provider } from './provider.js';
import { readUsual, STRAY_KEYS, transportOf, writeUsual } from './shared/fields.js';
import { appSettings, desktopApp, firstExisting, localData, locator } from './shared/places.js';
import { translator } from './shared/translator.js';
import { UnsupportedEntry } from './shared/unsupported.js';

export const claudeDesktop: Provider = {
  ...translator({
    id: 'claude-desktop',
    title: 'Claude Desktop',
    transports: ['stdio'],
    guardNeeds: 'with --secret in place of any variable, since it hands on none',
    write: (definition) => writeUsual(definition),
    read,
  }),
  programs: ['claude-desktop'],
  apps: (host) =>
    host.platform === 'win32'
      ? [path.join(localData(host), 'AnthropicClaude'), ...storePackages(host)]
      : desktopApp(host, 'Claude'),
  locate: locator({ user: userFile, format: 'json', container: ['mcpServers'] }),
  directExtras: [...STRAY_KEYS, 'cwd'],
  inherits: 'none',
  login: { steps: () => 'In Claude Desktop, add a hosted server under Settings, Connectors, and sign in there.' },
  needsRestart: true,
};

function read(entry: Entry): Definition {
  if (entry.url !== undefined) throw new UnsupportedEntry('it has a "url", and this file takes commands only');
  return readUsual(entry, transportOf(entry, { stdio: 'stdio' }));
}

function userFile(host: Host): string {
  // Windows gives an MSIX package a private copy of the roaming folder, and the app then reads that one.
  const copies = storePackages(host).map((folder) => path.join(folder, 'LocalCache', 'Roaming', 'Claude'));
  return path.join(firstExisting(copies) ?? path.join(appSettings(host), 'Claude'), 'claude_desktop_config.json');
}

function storePackages(host: Host): string[] {
  if (host.platform !== 'win32') return [];
  const packages = path.join(localData(host), 'Packages');
  return listFolder(packages).flatMap((name) => (name.startsWith('Claude_') ? [path.join(packages, name)] : []));
}
