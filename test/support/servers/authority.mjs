// A real authorization server, oidc-provider, with rotating refresh tokens and a person who always says yes.
import { generateKeyPairSync } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import Provider from 'oidc-provider';

export const SCOPES = ['read', 'write'];

/** `settings` may change at any time. Each token request is told to `record`. */
export function createAuthority(issuer, settings, record) {
  const provider = new Provider(issuer, configuration(settings));
  provider.use(async (context, next) => {
    const { path } = context;
    if (path.startsWith('/interaction/')) return finishInteraction(provider, context, settings);
    if (path.includes('oauth-authorization-server') && settings.isOpenIdOnly) {
      context.body = '<html>A page for every path</html>';
      return;
    }
    if (path === '/token' && settings.tokenAnswer) {
      Object.assign(context, settings.tokenAnswer);
      return context.set(settings.tokenAnswer.headersToSet ?? {});
    }
    if (path === '/token') record({ asked: true });
    if (path === '/token') await sleep(settings.beforeMs ?? 0);
    await next();
    const { params = {} } = context.oidc ?? {};
    if (path === '/token')
      record({ grant: params.grant_type, resource: params.resource, used: params.refresh_token, ...context.body });
    if (path === '/token' && context.status === 200) Object.assign(context.body, settings.tokenFields);
    if (path === '/token/revocation') record({ revoked: params.token, status: context.status });
    if (path === '/reg') record({ registered: Object.assign(context.body, settings.clientFields) });
    if (path.startsWith('/.well-known/')) Object.assign(context.body ?? {}, settings.metadata);
    // The old refresh token is spent by now, and the new one not yet delivered.
    if (path === '/token') await sleep(settings.afterMs ?? 0);
  });
  return provider;
}

function configuration(settings) {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const lifetime = () => settings.lifetime ?? 3600;
  return {
    clients: settings.clients ?? [],
    clientDefaults: { id_token_signed_response_alg: 'ES256' },
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['for tests only'] },
    scopes: ['openid', 'offline_access', ...SCOPES],
    clockTolerance: 0,
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    issueRefreshToken: (_, client) => !settings.withoutRefresh && client.grantTypeAllowed('refresh_token'),
    rotateRefreshToken: () => !settings.withoutRotation,
    ttl: {
      AccessToken: lifetime,
      ClientCredentials: lifetime,
      Grant: 86_400,
      Interaction: 600,
      RefreshToken: 86_400,
      Session: 86_400,
    },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: !settings.withoutRegistration },
      revocation: { enabled: !settings.withoutRevocation },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        enabled: true,
        getResourceServerInfo: (_, audience) => ({ audience, scope: SCOPES.join(' '), accessTokenFormat: 'opaque' }),
      },
    },
  };
}

async function finishInteraction(provider, context, settings) {
  const { req, res } = context;
  const { params } = await provider.interactionDetails(req, res);
  const grant = new provider.Grant({ accountId: 'someone', clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  grant.addResourceScope(params.resource, params.scope);
  const result = settings.denial
    ? { error: 'access_denied', error_description: settings.denial }
    : { login: { accountId: 'someone' }, consent: { grantId: await grant.save() } };
  context.redirect(await provider.interactionResult(req, res, result));
}
