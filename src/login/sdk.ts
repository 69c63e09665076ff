// All that we run of the MCP SDK. The build keeps only this, which loads in a third of the time.
export {
  createPrivateKeyJwtAuth,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  IssuerMismatchError,
  isHttpsUrl,
  registerClient,
  selectClientAuthMethod,
  startAuthorization,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
