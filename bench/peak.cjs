// Preloaded into a process, this leaves its peak memory in KiB in the file that PEAK_FILE names.
const fs = require('node:fs');

process.on('exit', () => {
  // On Linux, maxRSS starts from the size of the parent.
  const own = process.platform === 'linux' && /VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1];
  fs.writeFileSync(process.env.PEAK_FILE, String(own || process.resourceUsage().maxRSS));
});
