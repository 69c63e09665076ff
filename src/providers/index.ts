import type { ProviderId } from '../model/definition.js';
import type { Host } from '../system/host.js';
import { findProgram } from '../system/programs.js';
import { claude } from './claude.js';
import { claudeDesktop } from './claude-desktop.js';
import { codex } from './codex.js';
import { copilot } from './copilot.js';
import { cursor } from './cursor.js';
import { gemini } from './gemini.js';
import { opencode } from './opencode.js';
import type { Provider } from './provider.js';
import { firstExisting } from './shared/places.js';
import { vscode } from './vscode.js';
import { windsurf } from './windsurf.js';
import { zed } from './zed.js';

export const PROVIDERS: Record<ProviderId, Provider> = {
  claude,
  codex,
  cursor,
  gemini,
  copilot,
  opencode,
  vscode,
  'claude-desktop': claudeDesktop,
  windsurf,
  zed,
};

/** The path of the first of its programs that is on PATH. */
export function programOf(host: Host, { programs }: Pick<Provider, 'programs'>): string | undefined {
  for (const name of programs) {
    const program = findProgram(host, name);
    if (program) return program;
  }
  return undefined;
}

/** Whether its program or its desktop app is here. Starts nothing. */
export function isInstalled(host: Host, provider: Provider): boolean {
  return (programOf(host, provider) ?? firstExisting(provider.apps?.(host) ?? [])) !== undefined;
}
