import fc from 'fast-check';
import { propertiesOf } from './properties.js';

describe.each(['json', 'jsonc', 'toml'])('%s', (format) => {
  test.each(Object.entries(propertiesOf(format)))('%s', (_name, property) => {
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
