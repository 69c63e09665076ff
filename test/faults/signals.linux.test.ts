import { testEveryCommand } from './matrix.js';

testEveryCommand([
  { kind: 'kill' },
  { kind: 'kill', thenEdit: true, always: true },
  { kind: 'torn write', onlyWrites: true },
  { kind: 'interrupt' },
]);
