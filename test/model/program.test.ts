import { programParts } from '../../src/model/program.js';

const partsOf = (line, env = {}) => {
  const [command, ...args] = line.split(' ').map((word) => word.replaceAll('·', ' '));
  return programParts({ transport: 'stdio', command, args, env });
};

test.each([
  ['files /srv', 'files /tmp --read-only'],
  ['npx -y notes@1 /srv', 'npx -y notes@1 --port 3'],
  ['uvx notes', 'uvx notes --db data.db'],
  ['uv run notes a', 'uv run notes b'],
  ['python3.12 -m notes', 'python3.12 -m notes --verbose'],
  ['docker run -i --rm notes', 'docker run -i --rm notes --read-only'],
  ['npx -y files /home/me/src', 'npx -y files /home/me/go'],
  ['sh -c notes', 'sh -c notes --quiet'],
])('%s and %s run the same program', (before, after) => {
  expect(partsOf(after)).toEqual(partsOf(before));
});

test.each([
  ['files', 'linear'],
  ['npx -y notes', 'npx -y other'],
  ['npx -y notes@1', 'npx -y notes@2'],
  ['npx -y notes', 'npx -y --package=other notes'],
  [String.raw`C:\Program·Files\nodejs\NPX.cmd notes`, String.raw`C:\Program·Files\nodejs\NPX.cmd other`],
  ['/opt/my·tools/node a.js', '/opt/my·tools/node b.js'],
  ['node -r hook a.js', 'node -r hook b.js'],
  ['node -e one', 'node -e two'],
  ['node --eval=one', 'node --eval=two'],
  ['docker run -e A notes', 'docker run -e A other'],
  ['uv --directory here run a.py', 'uv --directory here run b.py'],
  ['docker exec -i box notes', 'docker exec -i box touch RAN'],
  ['docker run -i --rm image serve', 'docker run -i --rm image touch RAN'],
  ['nodejs -e one', 'nodejs -e two'],
  ['uv run mcp run a.py', 'uv run mcp run b.py'],
  ['npx -y installer run good', 'npx -y installer run other'],
  ['bundle exec good', 'bundle exec other'],
  ['pipenv run good', 'pipenv run other'],
  ['luajit a.lua', 'luajit b.lua'],
  ['jail /usr/bin/good', 'jail /tmp/other'],
  ['bridge --command=good', 'bridge --command=other'],
  ['cmd /c notes', 'cmd /c other'],
  ['env A=1 notes', 'env A=1 other'],
  ['npx -y supergateway@1 --stdio notes', 'npx -y supergateway@1 --stdio other'],
  ['bridge --run npx·notes', 'bridge --run npx·other'],
])('%s and %s do not', (before, after) => {
  expect(partsOf(after)).not.toEqual(partsOf(before));
});

test('a variable counts only when it loads code', () => {
  expect(partsOf('files', { MODE: 'a' })).toEqual(partsOf('files'));
  for (const name of ['PATH', 'NODE_OPTIONS', 'LD_PRELOAD', 'npm_config_registry'])
    expect(partsOf('files', { [name]: 'a' })).not.toEqual(partsOf('files'));
});
