import { ConfigError, NO_OAUTH_IN_PRIVATE_TOKEN } from '../../config/config.js';
import type { Config } from '../../config/options.js';
import { loginsFile } from '../../config/settings-files.js';
import type { Caller } from '../../core/common/caller.js';
import type { Clock } from '../../core/ports/clock.js';
import type { GitLab } from '../../core/ports/gitlab.js';
import { LoginFile } from './login-file.js';
import { StoredLogin } from './stored-login.js';

/** Who a server on stdio runs for when it has no `GITLAB_TOKEN`: by `--token-command`, or else by the stored login. */
export async function ownCaller(config: Config, gitlab: GitLab, clock: Clock): Promise<Caller | undefined> {
  const { gitlabUrl, tokenCommand, tokenHeader } = config;
  if (tokenCommand) {
    const { TokenCommand } = await import('./token-command.js');
    return {
      id: 'token-command',
      token: '',
      holdsToken: true,
      source: new TokenCommand(tokenCommand, gitlabUrl, clock),
    };
  }
  const file = new LoginFile(loginsFile(), gitlabUrl);
  const login = await file.read();
  if (!login) return undefined;
  if (tokenHeader === 'private-token') throw new ConfigError(NO_OAUTH_IN_PRIVATE_TOKEN);
  const source = new StoredLogin(file, gitlabUrl, gitlab, clock);
  return {
    id: 'login',
    token: '',
    holdsToken: true,
    source,
    get scopes() {
      return source.scopes ?? login.scopes;
    },
  };
}
