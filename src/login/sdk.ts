// All that we run of the MCP SDK. The build keeps only this, which loads in a third of the time.
export {
  ClientCredentialsProvider,
  checkResourceAllowed,
  createPrivateKeyJwtAuth,
  discoverOAuthServerInfo,
  exchangeAuthorization,
  extractWWWAuthenticateParams,
  fetchToken,
  IssuerMismatchError,
  isHttpsUrl,
  OAuthError,
  RegistrationRejectedError,
  refreshAuthorization,
  registerClient,
  selectClientAuthMethod,
  startAuthorization,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
