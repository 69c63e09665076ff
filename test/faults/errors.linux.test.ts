import { testEveryCommand } from './matrix.js';

testEveryCommand([
  { kind: 'full', always: true },
  { kind: 'partial write', onlyWrites: true },
  { kind: 'stays full' },
  { kind: 'denied' },
]);
