import type { DefinitionInput } from '../../model/input.js';
import { choicesOf } from '../../planning/choices.js';
import { planDefinition, type ServerOptions } from '../../planning/define.js';
import type { Change } from '../../planning/plan.js';
import { findToChange } from '../../workspace/lookup.js';

export function update(edit: DefinitionInput, options: ServerOptions): Change {
  return {
    command: `update ${options.name}`,
    plan(ws) {
      const { name, scope } = findToChange(ws, options);
      return planDefinition(
        ws,
        { name, scope },
        { kind: 'update', edit, choices: choicesOf(ws, scope, options) },
        options,
      );
    },
  };
}
