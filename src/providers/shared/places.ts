import fs from 'node:fs';
import path from 'node:path';
import type { Scope } from '../../model/definition.js';
import { folderFrom, type Host } from '../../system/host.js';
import type { Project } from '../../system/project.js';
import type { Location, Provider } from '../provider.js';

export function xdgConfig(host: Host): string {
  return folderFrom(host, 'XDG_CONFIG_HOME', '.config');
}

export function roamingData(host: Host): string {
  return folderFrom(host, 'APPDATA', 'AppData', 'Roaming');
}

export function localData(host: Host): string {
  return folderFrom(host, 'LOCALAPPDATA', 'AppData', 'Local');
}

/** Where desktop apps keep their settings. */
export function appSettings(host: Host): string {
  if (host.platform === 'darwin') return path.join(host.home, 'Library', 'Application Support');
  return host.platform === 'win32' ? roamingData(host) : xdgConfig(host);
}

/** Where a desktop app installs: by its bundle's name on macOS, by its folder's on Windows. On Linux it is on PATH. */
export function desktopApp(host: Host, bundle: string, folder?: string): string[] {
  if (host.platform === 'darwin') {
    return ['/Applications', path.join(host.home, 'Applications')].map((apps) => path.join(apps, `${bundle}.app`));
  }
  if (host.platform !== 'win32' || !folder) return [];
  const everyone = host.env.ProgramFiles ? [host.env.ProgramFiles] : [];
  return [path.join(localData(host), 'Programs'), ...everyone].map((programs) => path.join(programs, folder));
}

interface Files extends Pick<Location, 'format' | 'container'> {
  user(host: Host): string;
  /** These two start at the project root. */
  project?: string;
  local?: string;
}

/** `locate` for a provider that has one file for each of its scopes, all laid out alike. */
export function locator({ format, container, ...files }: Files): Provider['locate'] {
  return (host: Host, scope: Scope, project: Project | undefined): Location | undefined => {
    if (scope === 'user') return { path: files.user(host), format, container };
    const file = files[scope];
    return project && file ? { path: path.join(project.root, file), format, container } : undefined;
  };
}

/** The skills folder that several agents share. */
export function commonSkills(host: Host, project: Project | undefined): string {
  return path.join(project?.root ?? host.home, '.agents', 'skills');
}

/** The project file that Claude Code and Copilot CLI share. */
export function sharedProjectFile(project: Project): Location {
  return { path: path.join(project.root, '.mcp.json'), format: 'json', container: ['mcpServers'] };
}

export function firstExisting(files: readonly string[]): string | undefined {
  return files.find((file) => fs.existsSync(file));
}
