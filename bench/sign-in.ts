import { randomBytes } from 'node:crypto';
import { APPLICATION } from '../test/support/sign-in.js';

export { newClient, register, signIn } from '../test/support/sign-in.js';

/** For a server on that port, whose users sign in with the stand-in. */
export const signInSettings = (port: number): NodeJS.ProcessEnv => ({
  GITLAB_MCP_AUTH_MODE: APPLICATION.authMode,
  GITLAB_MCP_OAUTH_CLIENT_UID: APPLICATION.oauthClientUid,
  GITLAB_MCP_OAUTH_CLIENT_SECRET: APPLICATION.oauthClientSecret,
  GITLAB_MCP_OAUTH_ENCRYPTION_KEY: randomBytes(32).toString('base64'),
  GITLAB_MCP_PUBLIC_URL: `http://127.0.0.1:${port}/mcp`,
});
