// Jest runs this before any test, however it was started.
import { spawnSync } from 'node:child_process';
import { isFresh } from '../build/freshness.mjs';
import { root } from '../build/output.mjs';

export default function buildIfStale() {
  if (isFresh()) return;
  const { status } = spawnSync(process.execPath, ['scripts/build.mjs', '--check-manifest'], {
    cwd: root,
    stdio: 'inherit',
  });
  if (status !== 0) throw new Error('No test was run, because the build failed as shown above.');
}
