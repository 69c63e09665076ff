/**
 * The variables that Claude Code expands to nothing in a remote server's URL and headers, without a warning.
 * It publishes no full list: these were seen to arrive empty from version 2.1.358.
 */
const BLANKED = new Set(
  `ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_AWS_API_KEY ANTHROPIC_FOUNDRY_API_KEY ANTHROPIC_FOUNDRY_AUTH_TOKEN
  AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AZURE_CLIENT_SECRET CLAUDE_CODE_OAUTH_TOKEN NODE_AUTH_TOKEN NPM_TOKEN`.split(
    /\s+/,
  ),
);

export function isBlanked(variable: string): boolean {
  return BLANKED.has(variable.toUpperCase().replace(/^INPUT_/, ''));
}
