import type { Subject } from '../model/steps.js';

interface Common extends Subject {
  timeoutMs: number;
  /** Values to keep out of errors, logs and recordings. */
  secrets: string[];
}

export interface LocalLaunch extends Common {
  transport: 'stdio';
  command: string;
  args: string[];
  /** The whole environment. The command is looked up on this PATH only. */
  env: Record<string, string>;
  cwd: string;
}

export interface HostedLaunch extends Common {
  transport: 'http' | 'sse' | 'ws';
  url: string;
  headers: Record<string, string>;
}

/** How to start or reach a server: a definition with its references resolved. */
export type Launch = LocalLaunch | HostedLaunch;
