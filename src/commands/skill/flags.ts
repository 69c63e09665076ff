import { Flags } from '@oclif/core';
import { changeFlags } from '../flags.js';

export const skillFlags = {
  force: Flags.boolean({ summary: 'Also replace or delete a copy of ours that was edited' }),
  ...changeFlags,
  scope: Flags.option({
    char: 's',
    options: ['user', 'project'] as const,
    default: 'user' as const,
    summary: 'user: everywhere; project: committed',
  })(),
};
