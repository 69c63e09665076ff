import path from 'node:path';
import type { Provider } from './provider.js';
import { editorDialect } from './shared/dialects.js';
import { readUsual, STRAY_KEYS, transportOf, USUAL_TYPES, writeUsual } from './shared/fields.js';
import { commonSkills, desktopApp, locator } from './shared/places.js';
import { translator } from './shared/translator.js';

const TYPES = { ...USUAL_TYPES, 'streamable-http': 'http', streamableHttp: 'http' } as const;

export const cursor: Provider = {
  ...translator({
    id: 'cursor',
    title: 'Cursor',
    transports: ['stdio', 'http', 'sse'],
    dialect: editorDialect('userHome', 'workspaceFolder', 'workspaceFolderBasename', 'pathSeparator', '/'),
    // Cursor finds out by itself whether a URL speaks HTTP or SSE.
    write: (definition) => writeUsual(definition, definition.transport === 'stdio' ? 'stdio' : undefined),
    read: (entry) => readUsual(entry, transportOf(entry, TYPES)),
  }),
  // Other vendors install an `agent` too, so the older name comes first.
  programs: ['cursor-agent', 'agent', 'cursor'],
  apps: (host) => desktopApp(host, 'Cursor', 'cursor'),
  locate: locator({
    user: (host) => path.join(host.home, '.cursor', 'mcp.json'),
    project: '.cursor/mcp.json',
    format: 'jsonc',
    container: ['mcpServers'],
  }),
  directExtras: [...STRAY_KEYS, 'auth', 'envFile', 'cwd'],
  inherits: 'few',
  projectReference: '${cursor:workspaceFolder}',
  awaitsTrust: (_host, scope) =>
    scope === 'project' ? 'Cursor ignores a server in .cursor/mcp.json until you approve it there.' : undefined,
  login: {
    args: (name) => ['mcp', 'login', name],
    programs: ['cursor-agent', 'agent'],
    steps: (name) => `In Cursor's settings, open Tools & MCP and choose Connect beside ${name}.`,
  },
  needsRestart: true,
  skillsFolder: commonSkills,
};
