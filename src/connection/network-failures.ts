// What goes wrong on the way to a hosted server. A proxy is named by its variable, since its address may hold a password.
import { type Failure, messageOf, systemCode } from '../model/errors.js';
import { inWords } from '../model/text.js';
import { quote, Unreachable } from './failures.js';
import type { HostedLaunch } from './launch.js';
import type { ProxySetting } from './proxy.js';

const WHERE = 'where this command, or the agent, starts';
const ESCAPE = 'with any special characters of the password percent-encoded';

const UNKNOWN_AUTHORITY = /SELF_SIGNED_CERT|^UNABLE_TO_(GET_ISSUER_CERT|VERIFY_LEAF_SIGNATURE)/;

export function isUnknownAuthority(error: unknown): boolean {
  return UNKNOWN_AUTHORITY.test(systemCode(error) ?? '');
}

export function isBadCertificate(error: unknown): boolean {
  return isUnknownAuthority(error) || /^(ERR_TLS_)?CERT_/.test(systemCode(error) ?? '');
}

/** `useless` are the variables that lead to no certificate. */
export function badCertificate(launch: HostedLaunch, error: unknown, useless: readonly string[] = []): Failure {
  const note = useless.length > 0 ? `No PEM certificate was found through ${inWords(useless)}. ` : '';
  return new Unreachable(
    launch,
    `its certificate is not trusted (${causeOf(launch, error)}).`,
    isUnknownAuthority(error)
      ? `${note}If a private authority signed it, set NODE_EXTRA_CA_CERTS to that authority's PEM file ${WHERE}.`
      : "Check the host in its URL and this machine's clock. If both are right, the server needs a new certificate.",
  );
}

export function unusableProxy(launch: HostedLaunch, proxy: ProxySetting): Failure {
  return new Unreachable(
    launch,
    `${proxy.variable} is not the address of an HTTP or HTTPS proxy.`,
    `Write it as http://HOST:PORT, or as http://USER:PASSWORD@HOST:PORT ${ESCAPE}. ${bypass(launch)}`,
  );
}

export function proxyRefused(launch: HostedLaunch, { variable }: ProxySetting, status: number): Failure {
  return new Unreachable(
    launch,
    `the proxy in ${variable} answered with HTTP ${status}.`,
    status === 407
      ? `It needs a login that it accepts: set ${variable} to http://USER:PASSWORD@HOST:PORT, ${ESCAPE}.`
      : `Check the server's URL, and that the proxy allows its host. ${bypass(launch)}`,
  );
}

export function proxyFailed(launch: HostedLaunch, { variable }: ProxySetting, error: unknown): Failure {
  return new Unreachable(
    launch,
    `the connection through the proxy in ${variable} failed (${systemCode(error) ?? causeOf(launch, error)}).`,
    `Check ${variable} ${WHERE}. ${bypass(launch)}`,
  );
}

function bypass({ name }: HostedLaunch): string {
  return `To reach ${name} without the proxy, add its host to NO_PROXY.`;
}

function causeOf(launch: HostedLaunch, error: unknown): string {
  // Node's own advice, after the semicolon, is about a flag that we do not need.
  return quote(launch, messageOf(error).replace(/; if the root CA.*/s, ''));
}
