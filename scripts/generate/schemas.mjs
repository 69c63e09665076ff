// JSON Schemas, from the valibot schemas that the code validates with and takes its types from.
import { toJsonSchema } from '@valibot/to-json-schema';
import { build } from 'esbuild';
import * as v from 'valibot';

const SOURCES = `
  export { RESULT_SCHEMAS } from './src/model/results.ts';
  export { lockSchema } from './src/state/lock.ts';`;

/** Gives each schema with its name. */
export async function jsonSchemas() {
  const { lockSchema, RESULT_SCHEMAS } = await importTypeScript(SOURCES);
  const results = Object.entries(RESULT_SCHEMAS).map(([kind, { entries }]) => {
    const whole = v.object({ schemaVersion: v.literal(1), ok: v.literal(kind !== 'error'), ...entries });
    return [kind, titled(`agents-pack --json: ${kind}`, whole)];
  });
  return [['mcp-lock', titled('agents-pack: mcp-lock.json', lockSchema())], ...results];
}

function titled(title, schema) {
  const { $schema, ...rest } = toJsonSchema(schema, { overrideSchema: acceptListedKeys });
  return { $schema, title, ...rest };
}

/** The library converts a record whose keys come from a list correctly, but reports it unless told to go on. */
function acceptListedKeys({ valibotSchema, jsonSchema }) {
  return valibotSchema.type === 'record' && valibotSchema.key.type === 'picklist' ? jsonSchema : undefined;
}

/** Node 20 cannot import TypeScript itself. */
async function importTypeScript(contents) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    platform: 'node',
    format: 'esm',
    write: false,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
