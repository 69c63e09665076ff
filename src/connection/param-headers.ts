import { spelled } from '../model/exact-json.js';
import { isRecord, type Json, type JsonObject, own } from '../model/json.js';
import { objectIn, versionOf } from './protocol.js';

/** For each method that names something, the parameter that does. */
const NAMED_BY: Record<string, string> = {
  'tools/call': 'name',
  'prompts/get': 'name',
  'resources/read': 'uri',
  ...Object.fromEntries(['get', 'update', 'cancel'].map((verb) => [`tasks/${verb}`, 'taskId'])),
  ...Object.fromEntries(['poll', 'stream', 'subscribe', 'unsubscribe'].map((verb) => [`events/${verb}`, 'name'])),
};

/** Modern HTTP repeats in headers what a gateway needs in order to route a request. A legacy request has none. */
export function modernHeaders(method: string, params: JsonObject): Record<string, string> {
  const version = versionOf(params);
  if (!version) return {};
  const name = own(params, own(NAMED_BY, method) ?? '');
  return {
    'mcp-protocol-version': version,
    'mcp-method': method,
    ...(typeof name === 'string' && { 'mcp-name': encode(name) }),
  };
}

/**
 * Modern HTTP repeats in a header each argument that its schema marks with `x-mcp-header`, and a server refuses a call
 * without them.
 */
export function paramHeaders(schema: Json | undefined, value: Json | undefined): [name: string, value: string][] {
  const { properties, 'x-mcp-header': name } = objectIn(schema);
  if (isRecord(value)) {
    return Object.entries(objectIn(properties)).flatMap(([key, inner]) => paramHeaders(inner, own(value, key)));
  }
  if (typeof name !== 'string' || value === undefined || value === null || Array.isArray(value)) return [];
  return [[`Mcp-Param-${name}`, encode(spelled(value))]];
}

function encode(text: string): string {
  const plain = /^[\t -~]+$/.test(text) && text === text.trim() && !/^=\?base64\?.*\?=$/.test(text);
  return plain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}
