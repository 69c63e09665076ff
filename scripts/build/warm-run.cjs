// Runs the CLI, then adds what it compiled to the code cache.
const v8 = require('node:v8');
const { saveCache } = require('../../bin/run.js');

// A cache remembers which functions grew hot, and every later run would stop to compile those to machine code.
v8.setFlagsFromString('--no-sparkplug');
process.on('exit', () => {
  // A cache suits only the flags that it was saved under.
  v8.setFlagsFromString('--sparkplug');
  saveCache();
});
