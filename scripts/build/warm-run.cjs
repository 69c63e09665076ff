// Runs the CLI, then adds what it compiled to the code cache.
process.on('exit', require('../../bin/run.js').saveCache);
