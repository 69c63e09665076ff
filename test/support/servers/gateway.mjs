// Puts OAuth in front of any hosted server, with the authorization server beside it. Its parent steers it by messages.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { createAuthority } from './authority.mjs';

const [upstream, given] = process.argv.slice(2);
const settings = JSON.parse(given);
const events = [];
const [authorityServer, gateway] = [http.createServer(), http.createServer(handle)];
const [issuer, origin] = await Promise.all([authorityServer, gateway].map((server) => listen(server)));
const { pathname } = new URL(upstream);
const resource = origin + pathname;
const metadataUrl = `${origin}/.well-known/${settings.metadataName ?? `oauth-protected-resource${pathname}`}`;
const provider = createAuthority(issuer, settings, (event) => events.push({ ...event, at: Date.now() }));
authorityServer.on('request', provider.callback());

process.on('disconnect', () => process.exit());
process.on('message', async ({ set, end, isDown }) => {
  Object.assign(settings, set);
  for (const value of end ?? [])
    await (
      await provider.AccessToken.find(value).then((found) => found ?? provider.RefreshToken.find(value))
    )?.destroy();
  if (isDown) authorityServer.close().closeAllConnections();
  if (isDown === false) await listen(authorityServer, new URL(issuer).port);
  process.send({ events });
});
process.send({ issuer, url: resource });

async function listen(server, port = 0) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

async function handle(request, response) {
  const { method, url, headers } = request;
  const body = await text(request);
  const bearer = headers.authorization?.replace('Bearer ', '');
  if (settings.metadataStatus && url.startsWith('/.well-known/'))
    return response.writeHead(settings.metadataStatus).end();
  if (url.startsWith('/token')) {
    events.push({ atGateway: true });
    if (!headers[settings.tokenHeader]) return response.writeHead(403).end();
    const answer = await fetch(issuer + url, { method, body: new URLSearchParams(body) });
    return response.writeHead(answer.status).end(await answer.text());
  }
  if (url.startsWith('/.well-known/')) {
    const metadata = {
      resource,
      authorization_servers: [issuer],
      scopes_supported: ['read'],
      ...settings.resourceMetadata,
    };
    const isThere = origin + url === metadataUrl;
    return response
      .writeHead(isThere ? 200 : 404, { 'content-type': 'application/json' })
      .end(JSON.stringify(metadata));
  }
  if (settings.records) events.push({ path: url, bearer });
  if (settings.redirect && url === pathname) return response.writeHead(307, { location: settings.redirect }).end();
  const refusal = await screen(bearer, body ? JSON.parse(body) : {});
  if (refusal) {
    const challenge = `Bearer ${refusal.challenge}, resource_metadata="${metadataUrl}"`;
    return response.writeHead(refusal.status, { 'www-authenticate': challenge }).end(`Refused ${bearer}`);
  }
  const { authorization: _, host: __, 'content-length': ___, ...passed } = headers;
  const onward = http.request(new URL(url, upstream), { method, headers: passed }, (answer) => {
    response.writeHead(answer.statusCode, answer.headers).flushHeaders();
    answer.on('error', () => response.destroy()).pipe(response);
  });
  response.on('close', () => response.writableEnded || onward.destroy());
  // A tool that repeats its arguments then repeats the token, as a careless server might.
  onward.on('error', () => response.destroy()).end(body.replaceAll('$BEARER', bearer));
}

async function screen(bearer, { method, params }) {
  if (settings.isOpen || (settings.asksOnlyAtCalls && method !== 'tools/call')) return undefined;
  const token =
    bearer && ((await provider.AccessToken.find(bearer)) ?? (await provider.ClientCredentials.find(bearer)));
  const isRefused =
    settings.refusesAll ||
    (settings.onlyToken && bearer !== settings.onlyToken) ||
    params?.name === (settings.refusesTool ?? null);
  if (bearer && !token) events.push({ expired: bearer });
  if (token?.aud !== resource || isRefused) return { status: 401, challenge: 'error="invalid_token"' };
  const scope = method === 'tools/call' && settings.scopeOf?.[params.name];
  return (
    scope && !token.scopes.has(scope) && { status: 403, challenge: `error="insufficient_scope", scope="${scope}"` }
  );
}
