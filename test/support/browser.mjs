// As much of a browser as a login needs: it keeps cookies and follows redirects.

/** Returns the address at which it ends. With `stopsAtCallback`, it does not go there, like a browser on another machine. */
export async function browse(address, { stopsAtCallback = false } = {}) {
  const cookies = new Map();
  for (let url = new URL(address); ; ) {
    if (stopsAtCallback && url.pathname === '/callback') return url.href;
    const response = await fetch(url, { redirect: 'manual', headers: { cookie: [...cookies.values()].join('; ') } });
    for (const [pair] of response.headers.getSetCookie().map((line) => line.split(';')))
      cookies.set(pair.split('=')[0], pair);
    const page = await response.text();
    const location = response.headers.get('location');
    if (!location && !response.ok) throw new Error(`${url} answered with ${response.status}: ${page}`);
    if (!location) return url.href;
    url = new URL(location, url);
  }
}

/** Makes this the sandbox's browser. Returns the function that lists the addresses that it was opened at. */
export function installBrowser(sandbox) {
  const log = sandbox.write(`${sandbox.root}/browser.log`, '');
  const source = `require('node:fs').appendFileSync(${JSON.stringify(log)}, process.argv[2] + '\\n');
    import(${JSON.stringify(import.meta.url)}).then(({ browse }) => browse(process.argv[2]));`;
  sandbox.program('browser', source);
  sandbox.env.BROWSER = 'browser';
  return () => sandbox.read(log).split('\n').slice(0, -1);
}
