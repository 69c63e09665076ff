// The errors for an entry that stands in a change's way.
import { type Format, renderEntry } from '../documents/document.js';
import type { ProviderId, Scope } from '../model/definition.js';
import { Failure } from '../model/errors.js';
import { commandFor } from '../model/steps.js';
import { inWords } from '../model/text.js';
import { PROVIDERS } from '../providers/index.js';
import type { Entry } from '../providers/provider.js';
import { differingFields, type Inspection } from '../workspace/inspect.js';
import type { ConfigSection } from '../workspace/section.js';
import type { Intent } from './intent.js';

export function noSuchScope(id: ProviderId, scope: Scope): Failure {
  return new Failure(
    'UNSUPPORTED',
    `${PROVIDERS[id].title} has no ${scope} scope here.`,
    `Leave ${id} out of --agents, or choose another --scope.`,
  );
}

export function drift(intent: Intent, found: Inspection): Failure {
  const fields = differingFields(found);
  const { path, provider } = found.section;
  // An import is about to accept another provider's edit, which a sync of them all would overwrite.
  const here = intent.adopt ? ['--agents', provider.id] : [];
  const ways = [
    `Restore ours: ${commandFor('sync', intent, '--force', ...here)}`,
    `Keep theirs: ${commandFor('import', intent, '--from', provider.id)}`,
    ...(intent.kind === 'remove' && !intent.after.server
      ? [`Remove it anyway: ${commandFor('remove', intent, '--force')}`]
      : []),
  ];
  const where = fields.length > 0 ? ` (${inWords(fields)})` : '';
  return new Failure('DRIFT', `${intent.name} in ${path} was changed by something else${where}.`, ways.join('\n'));
}

export function readOnly(
  section: ConfigSection,
  format: Format,
  cause: string,
  name: string,
  entry: Entry | undefined,
): Failure {
  const linked = section.realPath === section.path ? '' : ` (a link to ${section.realPath})`;
  const spelt = entry && renderEntry(format, [...section.container, name], entry);
  const byHand = spelt
    ? `put this under ${section.container.at(-1)} by hand, wherever that file comes from:\n${spelt}`
    : `take ${name} out by hand, wherever that file comes from.`;
  return new Failure(
    'READ_ONLY',
    `Cannot write ${section.path}${linked}: ${cause}.`,
    `Make it writable; or leave ${section.provider.id} out of --agents and ${byHand}`,
  );
}
