import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { until } from './mcp-client.mjs';

// The sandbox kills the outer shell alone. That closes the input of `cat`, and the keyring and its bus end in order.
// The daemon has a rare crash of its own, after which it is started again, as on a desktop.
const SESSION = `dbus-run-session -- sh -c '
  while [ -d "$HOME" ]; do
    printf password | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
    echo $! >"$HOME/pid"
    wait $!
    [ $? -gt 128 ] || break
  done &
  echo "$DBUS_SESSION_BUS_ADDRESS"
  cat
'; exit`;

const HAS_KEYRING = [
  ...['--print-reply', '--dest=org.freedesktop.DBus', '/'],
  ...['org.freedesktop.DBus.NameHasOwner', 'string:org.freedesktop.secrets'],
];

/** Gives a sandbox a real, empty and unlocked GNOME keyring, on a bus of its own and outside its home. */
export async function startKeyring(sandbox) {
  if ((await sandbox.exec('sh', ['-c', 'command -v dbus-run-session && command -v gnome-keyring-daemon'])).code !== 0) {
    throw new Error("These tests need Debian's dbus and gnome-keyring packages, or their like");
  }
  const folder = path.join(sandbox.root, 'keyring');
  fs.mkdirSync(folder, { mode: 0o700 });
  const env = { HOME: folder, XDG_RUNTIME_DIR: folder };
  const session = sandbox.spawn('sh', ['-c', SESSION], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  sandbox.env.DBUS_SESSION_BUS_ADDRESS = String(await once(session.stdout, 'data')).trim();
  await until(async () => (await sandbox.exec('dbus-send', HAS_KEYRING)).stdout.includes('true'));
}

/** The id of the daemon that runs now. */
export function keyringPid(sandbox) {
  return Number(fs.readFileSync(path.join(sandbox.root, 'keyring/pid'), 'utf8'));
}

/** Every value that the keyring holds for us, sorted. */
export async function secretsIn(sandbox) {
  const library = createRequire(import.meta.url).resolve('@napi-rs/keyring');
  const script = "JSON.stringify(require(process.argv[1]).findCredentials('agents-pack').map((each) => each.password))";
  const { stdout } = await sandbox.exec(process.execPath, ['--print', script, library]);
  return JSON.parse(stdout).sort();
}
