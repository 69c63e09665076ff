// The one way that tests, the demo and the benchmark run a program: in a throwaway home, with a cleared environment.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const repository = fileURLToPath(new URL('../..', import.meta.url));
export const cli = path.join(repository, 'bin', 'run.js');

const windows = process.platform === 'win32';
const systemPath = windows ? [path.join(process.env.SystemRoot, 'System32')] : ['/usr/bin', '/bin'];
const folderVariables = /^(HOME|USERPROFILE|(LOCAL)?APPDATA|CLAUDE_CONFIG_DIR|\w+_HOME)$/;

const telemetryOff = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
  COPILOT_AUTO_UPDATE: 'false',
  COPILOT_OFFLINE: 'true',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_ERROR_REPORTING: '1',
  DISABLE_TELEMETRY: '1',
  DO_NOT_TRACK: '1',
  ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
  GEMINI_TELEMETRY_ENABLED: 'false',
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
};

const open = new Set();

/** Deletes every sandbox, and ends the processes that they started. */
export function closeSandboxes() {
  for (const sandbox of open) sandbox.close();
}

export class Sandbox {
  #children = new Set();

  /** `programs` are stand-ins that make an agent count as installed. */
  constructor({ programs = ['claude', 'codex', 'cursor-agent'], homeName = 'home' } = {}) {
    this.root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ap-')));
    this.home = path.join(this.root, homeName);
    this.bin = path.join(this.root, 'bin');
    this.cwd = this.home;
    for (const folder of [this.home, this.bin]) fs.mkdirSync(folder);
    // The real folder of Node may hold globally installed agents.
    if (!windows) fs.symlinkSync(process.execPath, path.join(this.bin, 'node'));
    this.env = {
      ...telemetryOff,
      // Unset, a Linux desktop's own keyring would be found in its usual place.
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${path.join(this.root, 'no-bus')}`,
      HOME: this.home,
      PATH: [this.bin, ...(windows ? [path.dirname(process.execPath)] : []), ...systemPath].join(path.delimiter),
      ...(windows && {
        USERPROFILE: this.home,
        APPDATA: this.path('AppData/Roaming'),
        LOCALAPPDATA: this.path('AppData/Local'),
        PATHEXT: process.env.PATHEXT,
        SystemRoot: process.env.SystemRoot,
      }),
    };
    for (const name of programs) this.program(name);
    open.add(this);
  }

  path(name) {
    return path.resolve(this.home, name);
  }

  write(name, content, mode) {
    const file = this.path(name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const plain = typeof content === 'string' || ArrayBuffer.isView(content);
    fs.writeFileSync(file, plain ? content : `${JSON.stringify(content, null, 2)}\n`);
    if (mode !== undefined) fs.chmodSync(file, mode);
    return file;
  }

  read(name) {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  readJson(name) {
    return JSON.parse(this.read(name));
  }

  exists(name) {
    return fs.existsSync(this.path(name));
  }

  /** Puts a program on PATH, written in JavaScript. */
  program(name, source = '') {
    const file = this.write(path.join(this.bin, name), `#!/usr/bin/env node\n${source}\n`, 0o755);
    if (windows) this.write(`${file}.cmd`, `@node "${file}" %*\r\n`);
  }

  /** Makes a git project, and works in it from now on. */
  project(name = 'shop') {
    this.cwd = this.path(name);
    this.write(path.join(this.cwd, '.git/HEAD'), 'ref: refs/heads/main\n');
    return this.cwd;
  }

  /** Every file and link below a folder, with its mode and content. */
  tree(folder = '.') {
    const top = this.path(folder);
    const describe = (file) => {
      const stat = fs.lstatSync(file);
      const name = path.relative(top, file).replaceAll(path.sep, '/');
      if (stat.isDirectory()) return fs.readdirSync(file).flatMap((child) => describe(path.join(file, child)));
      if (stat.isSymbolicLink()) return [[name, `-> ${fs.readlinkSync(file)}`]];
      return stat.isFile() ? [[name, `${(stat.mode & 0o777).toString(8)} ${fs.readFileSync(file, 'latin1')}`]] : [];
    };
    return Object.fromEntries(describe(top));
  }

  /** The whole environment of a child. Refuses one that points an agent outside the sandbox. */
  environment(extra = {}) {
    const env = { ...this.env, ...extra };
    if (!env.HOME) throw new Error('HOME must be set, or programs look up the real one');
    for (const [name, value] of Object.entries(env)) {
      if (folderVariables.test(name) && value && !this.path(value).startsWith(this.root + path.sep)) {
        throw new Error(`${name} points outside the sandbox`);
      }
    }
    return env;
  }

  spawn(program, args, { env, cwd = this.cwd, ...options } = {}) {
    const child = spawn(program, args, { ...options, cwd, env: this.environment(env) });
    this.#children.add(child);
    child.on('exit', () => this.#children.delete(child));
    return child;
  }

  /** Runs any program to its end. */
  exec(program, args, { input = '', ...options } = {}) {
    const child = this.spawn(program, args, options);
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        output[stream] += text;
      });
    }
    // A program may end without reading its input.
    child.stdin.on('error', () => {}).end(input);
    return new Promise((resolve, reject) => {
      child.on('error', reject).on('close', (code, signal) => resolve({ code, signal, ...output }));
    });
  }

  /** Runs the built CLI. A string is split at spaces. */
  run(args, { node = [], ...options } = {}) {
    return this.exec(process.execPath, [...node, cli, ...words(args)], options);
  }

  /** Runs the built CLI with `--json`. Gives its one object, with the exit code as `exit`. */
  async json(args, options) {
    const argv = words(args);
    const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
    const { code, stdout, stderr } = await this.run(argv.toSpliced(end, 0, '--json'), options);
    if (!stdout) throw new Error(`No JSON from ${argv.join(' ')}: ${stderr}`);
    return { exit: code, ...JSON.parse(stdout) };
  }

  /** As `json`, and throws unless the command succeeds. */
  async ok(args, options) {
    const result = await this.json(args, options);
    if (result.exit !== 0) throw new Error(`${words(args).join(' ')}: ${JSON.stringify(result)}`);
    return result;
  }

  close() {
    for (const child of this.#children) child.kill('SIGKILL');
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
    open.delete(this);
  }
}

const words = (args) => (typeof args === 'string' ? args.split(' ') : args);
