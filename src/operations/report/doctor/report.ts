import type { DoctorResult, Finding } from '../../../model/results.js';
import { redactText, redactTokens } from '../../../model/secrets.js';
import type { ConfigSection } from '../../../workspace/section.js';

/** Every check, and how bad its finding is. */
export const CHECKS = {
  'unfinished-operation': 'error',
  'malformed-lock': 'error',
  'malformed-file': 'error',
  'rejected-file': 'error',
  'stops-loading': 'error',
  'skipped-entry': 'error',
  'orphaned-guard': 'error',
  'command-not-found': 'error',
  'committed-secret': 'error',
  'readable-secret': 'error',
  'failed-run': 'warning',
  'tools-changed': 'warning',
  'login-needed': 'warning',
  'literal-secret': 'warning',
  'unread-key': 'warning',
  'unread-file': 'warning',
  'unset-variable': 'warning',
  'unexpanded-reference': 'warning',
  'version-manager': 'warning',
  'plain-http': 'warning',
  'hidden-name': 'warning',
  'different-definitions': 'warning',
} as const;
export type Check = keyof typeof CHECKS;

/** `--check` judges how things are set up. How a server once ran on this machine must not fail a script. */
export function failsCheck({ check }: Finding): boolean {
  return !['failed-run', 'tools-changed', 'login-needed'].includes(check);
}

export type Place = Pick<Finding, 'server' | 'scope' | 'provider' | 'path'>;

export function placeOf({ scope, provider, path }: ConfigSection, server?: string): Place {
  return { server, scope, provider: provider.id, path };
}

/** Collects what the checks find, each thing once. A name may itself be a token, so every text is redacted. */
export class Report {
  readonly #findings = new Map<string, Finding>();
  readonly #notChecked = new Map<string, string>();

  add(check: Check, place: Place, message: string, fix: string): void {
    const key = [check, place.path, message].join('\0');
    if (this.#findings.has(key)) return;
    const server = place.server && redactText(place.server);
    const hide = (text: string): string =>
      redactTokens(place.server && server ? text.replaceAll(place.server, () => server) : text);
    this.#findings.set(key, {
      check,
      severity: CHECKS[check],
      message: hide(message),
      fix: hide(fix),
      ...place,
      server,
    });
  }

  skip(what: string, why: string): void {
    this.#notChecked.set(redactText(what), why);
  }

  /** The worst comes first. */
  result(): DoctorResult {
    const rank = ({ check }: Finding): number => Object.keys(CHECKS).indexOf(check);
    return {
      findings: [...this.#findings.values()].sort((a, b) => rank(a) - rank(b)),
      notChecked: [...this.#notChecked].map(([what, why]) => ({ what, why })),
    };
  }
}
