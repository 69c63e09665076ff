/** What every agent gives a command. */
const BASIC = ['HOME', 'USER', 'LOGNAME', 'SHELL', 'TERM', 'TMPDIR', 'TZ', 'LANG', 'LC_ALL', 'LC_CTYPE'];
const WINDOWS = [
  'USERPROFILE',
  'USERNAME',
  'APPDATA',
  'LOCALAPPDATA',
  'TEMP',
  'TMP',
  'SYSTEMROOT',
  'SYSTEMDRIVE',
  'PROGRAMFILES',
  'COMSPEC',
  'PATHEXT',
];

/** Proxy, certificates, display and Docker: ordinary too, but some agents pass them on only when asked. */
export const SURROUNDING_VARIABLES = [
  'HTTP_PROXY',
  'HTTPS_PROXY',
  'NO_PROXY',
  'http_proxy',
  'https_proxy',
  'no_proxy',
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'XDG_RUNTIME_DIR',
  'DOCKER_HOST',
];

/** All that a server gets from us besides PATH and its own variables. */
export const ORDINARY_VARIABLES = [...BASIC, ...WINDOWS, ...SURROUNDING_VARIABLES];

/** How the guard finds the keyring on Linux. */
export const KEYRING_VARIABLES = ['DBUS_SESSION_BUS_ADDRESS', 'XDG_RUNTIME_DIR'];
