#!/usr/bin/env node
require('../dist/main.js').main(require('node:path').dirname(__dirname));
