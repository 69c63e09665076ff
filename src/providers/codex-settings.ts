// One setting of the wrong kind, or on the wrong transport, stops Codex from loading its whole configuration.
import path from 'node:path';
import type { Transport } from '../model/definition.js';
import { isRecord, type Json, type JsonObject, own } from '../model/json.js';
import { type CoreKeys, isTextList } from './shared/fields.js';
import { UnsupportedEntry } from './shared/unsupported.js';

export const CORE_KEYS: CoreKeys = {
  always: ['type', 'command', 'url', 'startup_timeout_sec', 'startup_timeout_ms'],
  stdio: ['args', 'env', 'env_vars'],
  remote: ['http_headers', 'env_http_headers', 'bearer_token_env_var'],
};

export const STDIO_KEYS = [...CORE_KEYS.stdio, 'cwd'];
export const REMOTE_KEYS = [
  ...CORE_KEYS.remote,
  'http_headers_helper',
  'http_headers_helper_env_vars',
  'auth',
  'oauth',
  'oauth_resource',
];

type Check = (value: Json) => boolean;

const isFlag: Check = (value) => typeof value === 'boolean';
const isText: Check = (value) => typeof value === 'string';
const isFilled: Check = (value) => typeof value === 'string' && value.trim() !== '';
const isAmount: Check = (value) => typeof value === 'number' && value >= 0;
const isCount: Check = (value) => Number.isInteger(value) && Number(value) > 0;
const isPort: Check = (value) => value === 0 || (isCount(value) && Number(value) < 2 ** 16);
const isApprovalMode = oneOf('auto', 'prompt', 'writes', 'approve');

function oneOf(...choices: Json[]): Check {
  return (value) => choices.includes(value);
}

function tableOf(checks: Record<string, Check>): Check {
  return (value) => isRecord(value) && firstInvalid(value as JsonObject, checks) === undefined;
}

const isTool = tableOf({ approval_mode: isApprovalMode, output_token_limit: isCount });

const SETTINGS: Record<string, Check> = {
  auth: oneOf('oauth', 'chatgpt', 'ema_auth'),
  bearer_token: () => false,
  cwd: isText,
  default_tools_approval_mode: isApprovalMode,
  disabled_tools: isTextList,
  enabled: isFlag,
  enabled_tools: isTextList,
  environment_id: isText,
  http_headers_helper: isFilled,
  http_headers_helper_env_vars: isTextList,
  name: isText,
  oauth: tableOf({ client_id: isText, client_secret: isFilled, callback_url: isText, callback_port: isPort }),
  oauth_resource: isText,
  omit_tools_from: (value) => isTextList(value) && value.every(oneOf('code_mode', 'deferred', 'direct')),
  required: isFlag,
  scopes: isTextList,
  startup_readiness: oneOf('connection', 'catalog'),
  supports_parallel_tool_calls: isFlag,
  tool_input_schema_max_bytes: isCount,
  tool_timeout_sec: isAmount,
  tools: (value) => isRecord(value) && Object.values(value as JsonObject).every(isTool),
};

export function checkExtras(extras: JsonObject, transport: Transport): void {
  const refuse = (reason: string): never => {
    throw new UnsupportedEntry(reason, 'extras');
  };
  const [foreign, kind] = transport === 'stdio' ? [REMOTE_KEYS, 'command'] : [STDIO_KEYS, 'url'];
  const stray = foreign.find((key) => Object.hasOwn(extras, key));
  if (stray) refuse(`"${stray}" stands beside "${kind}"`);
  const wrong = firstInvalid(extras, SETTINGS) ?? Object.entries(extras).find(([, value]) => holdsNull(value))?.[0];
  if (wrong) refuse(`"${wrong}" has a value that it does not accept`);
  const { oauth, http_headers_helper: helper, http_headers_helper_env_vars: variables } = extras;
  if (isRecord(oauth) && oauth.client_secret && !oauth.client_id) refuse('"oauth" has a secret but no "client_id"');
  if (isTextList(variables) && variables.length > 0 && !path.win32.isAbsolute(String(helper))) {
    refuse('"http_headers_helper_env_vars" is set, but "http_headers_helper" is no absolute path');
  }
}

function firstInvalid(table: JsonObject, checks: Record<string, Check>): string | undefined {
  return Object.entries(table).find(([key, value]) => own(checks, key)?.(value) === false)?.[0];
}

/** TOML has no null. */
function holdsNull(value: Json): boolean {
  return value === null || (typeof value === 'object' && Object.values(value).some(holdsNull));
}
