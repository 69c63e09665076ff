// The answers that need no running server.
import { OUR_INFO } from '../connection/dialect.js';
import {
  LEGACY_VERSION,
  LEGACY_VERSIONS,
  LIST_CHANGED,
  META,
  MODERN_VERSION,
  methodNotFound,
  objectIn,
} from '../connection/protocol.js';
import type { Tool } from '../model/catalogue.js';
import { Failure } from '../model/errors.js';
import type { JsonObject } from '../model/json.js';
import { explain } from './report.js';
import type { Permit } from './warden.js';

export function initializeResult(permit: Permit | Failure, { protocolVersion: asked }: JsonObject): JsonObject {
  const protocolVersion = LEGACY_VERSIONS.find((version) => version === asked) ?? LEGACY_VERSION;
  return { protocolVersion, serverInfo: serverInfo(permit), ...introduction(permit) };
}

export function discoverResult(permit: Permit | Failure): JsonObject {
  // A refusal makes the agent use `initialize`: only then can a legacy server ask it for roots or elicit from it.
  if (permit instanceof Failure) throw methodNotFound(explain(permit));
  if (permit.recording.era === 'legacy') throw methodNotFound();
  const _meta = { [META.serverInfo]: serverInfo(permit) };
  return { supportedVersions: [MODERN_VERSION], ...introduction(permit), _meta };
}

export function approvedTools(permit: Permit | Failure): Tool[] {
  if (permit instanceof Failure) return [];
  const names = new Set(permit.tools);
  return permit.recording.catalogue.tools.filter(({ name }) => names.has(name));
}

/** Whatever the server can do, the guard's lists change when its permit does. */
export function capabilities(permit: Permit | Failure): JsonObject {
  const offered: JsonObject = { tools: {}, ...(permit instanceof Failure ? {} : permit.recording.capabilities) };
  for (const list of Object.keys(LIST_CHANGED)) {
    if (offered[list]) offered[list] = { ...objectIn(offered[list]), listChanged: true };
  }
  return offered;
}

function introduction(permit: Permit | Failure): JsonObject {
  const instructions = permit instanceof Failure ? explain(permit) : permit.recording.catalogue.instructions;
  return { capabilities: capabilities(permit), ...(instructions && { instructions }) };
}

function serverInfo(permit: Permit | Failure): JsonObject {
  return { ...OUR_INFO, ...(permit instanceof Failure ? {} : permit.recording.serverInfo) };
}
