import type { Scope } from '../model/definition.js';
import { Failure } from '../model/errors.js';
import { type KeyPath, own } from '../model/json.js';
import type { StatusResult } from '../model/results.js';
import type { Provider } from '../providers/provider.js';
import type { EntryPlace } from '../state/ledger.js';
import type { EntryFile } from '../transaction/draft.js';

/** Where one provider keeps the entries of one scope. */
export interface ConfigSection {
  provider: Provider;
  scope: Scope;
  /** The path as the provider knows it. */
  path: string;
  realPath: string;
  container: KeyPath;
  /** Equal for providers that share their entries. */
  key: string;
  /** The failure, when the file cannot be read safely. */
  file: EntryFile | Failure;
  entries: Readonly<Record<string, unknown>>;
}

export function entryAt(section: ConfigSection, name: string): unknown {
  return own(section.entries, name);
}

export function distinctSections(sections: readonly ConfigSection[]): ConfigSection[] {
  return sections.filter((section, index) => sections.findIndex(({ key }) => key === section.key) === index);
}

export function malformedFiles(sections: readonly ConfigSection[]): StatusResult['malformed'] {
  const all = sections.flatMap(({ provider, scope, path, file }) =>
    file instanceof Failure ? [{ provider: provider.id, scope, path, message: file.message }] : [],
  );
  return [...new Map(all.map((each) => [each.message, each])).values()];
}

export function placeOfSection({ realPath, container, file }: ConfigSection): EntryPlace {
  return {
    path: realPath,
    container: [...container],
    lockedAs: file instanceof Failure ? undefined : file.options.lockedAs,
  };
}
