// The answers that need no running server.
import { OUR_INFO } from '../connection/era.js';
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
import type { Authorization } from './authorization.js';
import { explain } from './report.js';

export function initializeResult(
  authorization: Authorization | Failure,
  { protocolVersion: asked }: JsonObject,
): JsonObject {
  const protocolVersion = LEGACY_VERSIONS.find((version) => version === asked) ?? LEGACY_VERSION;
  return { protocolVersion, serverInfo: serverInfo(authorization), ...introduction(authorization) };
}

export function discoverResult(authorization: Authorization | Failure): JsonObject {
  // An error makes the agent use `initialize`: only then can a legacy server ask it for roots or elicit from it.
  if (authorization instanceof Failure) throw methodNotFound(explain(authorization));
  if (authorization.recording.era === 'legacy') throw methodNotFound();
  const _meta = { [META.serverInfo]: serverInfo(authorization) };
  return { supportedVersions: [MODERN_VERSION], ...introduction(authorization), _meta };
}

export function approvedTools(authorization: Authorization | Failure): Tool[] {
  if (authorization instanceof Failure) return [];
  const names = new Set(authorization.tools);
  return authorization.recording.catalogue.tools.filter(({ name }) => names.has(name));
}

/** Always declares `listChanged`: the guard's lists change with its authorization, even if the server's never do. */
export function capabilities(authorization: Authorization | Failure): JsonObject {
  const offered: JsonObject = {
    tools: {},
    ...(authorization instanceof Failure ? {} : authorization.recording.capabilities),
  };
  for (const list of Object.keys(LIST_CHANGED)) {
    if (offered[list]) offered[list] = { ...objectIn(offered[list]), listChanged: true };
  }
  return offered;
}

function introduction(authorization: Authorization | Failure): JsonObject {
  const instructions =
    authorization instanceof Failure ? explain(authorization) : authorization.recording.catalogue.instructions;
  return { capabilities: capabilities(authorization), ...(instructions && { instructions }) };
}

function serverInfo(authorization: Authorization | Failure): JsonObject {
  return { ...OUR_INFO, ...(authorization instanceof Failure ? {} : authorization.recording.serverInfo) };
}
