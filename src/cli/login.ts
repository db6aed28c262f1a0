// `gitlab-mcp login` and `logout`.
import { SystemClock } from '../adapters/clock/system-clock.js';
import { HttpGitLab } from '../adapters/gitlab/http-gitlab.js';
import { DeviceApplication, OAuthRefusal } from '../adapters/login/device-application.js';
import { type Login, LoginFile } from '../adapters/login/login-file.js';
import { ConfigError, NO_OAUTH_IN_PRIVATE_TOKEN } from '../config/config.js';
import type { Config } from '../config/options.js';
import { loginsFile } from '../config/settings-files.js';
import { hasStatus, messageOf } from '../core/common/errors.js';
import { printLine } from './print-line.js';

/** By OAuth's name for the refusal. */
const BEFORE_THE_CODE: Record<string, string> = {
  invalid_client: 'GitLab knows no application with this --login-client-uid, or it is marked Confidential.',
  access_denied:
    "This application may not use the device flow. Turn on its device authorization grant in GitLab's settings.",
  invalid_scope: 'The application lacks the scope. It needs api, or read_api for --read-only.',
};
const AFTER_THE_CODE: Record<string, string> = {
  access_denied: 'The login was denied in the browser.',
  expired_token: 'The code expired before it was approved. Run gitlab-mcp login again.',
};

export async function login(config: Config): Promise<void> {
  const { gitlabUrl, readOnly, tokenHeader, token, tokenCommand } = config;
  if (tokenHeader === 'private-token') throw new ConfigError(NO_OAUTH_IN_PRIVATE_TOKEN);
  const file = fileOf(config);
  // Read in any case, so that a damaged file shows before the user goes to the browser.
  const earlierUid = (await file.read())?.clientUid;
  const clientUid = config.loginClientUid ?? earlierUid;
  if (!clientUid) {
    throw new ConfigError(
      `login needs --login-client-uid: the Application ID of a GitLab application that is not Confidential, has the api scope, and may use the device flow. Make one at ${applicationsPage(config)}.`,
    );
  }

  const application = applicationOf(config, clientUid);
  const code = await application.requestCode(readOnly ? 'read_api' : 'api').catch((error: unknown) => {
    if (!hasStatus(error, 404)) return explain(error, BEFORE_THE_CODE);
    throw new Error(`${gitlabUrl} has no device flow, which came in GitLab 17.3. Check GITLAB_URL, or use a token.`);
  });
  printLine(`Open ${code.verification_uri_complete ?? code.verification_uri} and confirm the code ${code.user_code}.`);
  const approved = await application.awaitApproval(code).catch((error: unknown) => explain(error, AFTER_THE_CODE));

  const replaced = await file.change((earlier, save) => save(approved).then(() => earlier));
  printLine(`Logged in to ${gitlabUrl} with the scope ${approved.scopes.join(' ')}. The login is in ${file.path}.`);
  if (replaced) await revoke(config, replaced).catch((error: unknown) => printLine(notRevoked(config, error)));
  if (token ?? tokenCommand)
    printLine(`${token ? 'GITLAB_TOKEN' : '--token-command'} is set, and a server that has it uses that instead.`);
}

export async function logout(config: Config): Promise<void> {
  const file = fileOf(config);
  if (!(await file.read())) return printLine(`There is no login to ${config.gitlabUrl}.`);
  await file.change(async (stored, save) => {
    try {
      if (stored) await revoke(config, stored);
    } catch (error) {
      // Once the tokens are forgotten, they can no longer be revoked from here.
      if (!(error instanceof OAuthRefusal))
        throw new Error(`${messageOf(error)} The login is kept, so that logout can revoke it later.`, { cause: error });
      printLine(notRevoked(config, error));
    }
    await save(undefined);
  });
  printLine(`Logged out of ${config.gitlabUrl}.`);
}

function fileOf({ gitlabUrl, demo }: Config): LoginFile {
  if (demo) throw new ConfigError('--demo needs no login.');
  return new LoginFile(loginsFile(), gitlabUrl);
}

function applicationOf(config: Config, clientUid: string): DeviceApplication {
  const clock = new SystemClock();
  return new DeviceApplication(config.gitlabUrl, clientUid, new HttpGitLab(config, clock), clock);
}

function revoke(config: Config, stored: Login): Promise<void> {
  return applicationOf(config, stored.clientUid).revoke(stored);
}

function explain(error: unknown, meanings: Record<string, string>): never {
  throw error instanceof OAuthRefusal && meanings[error.code] ? new Error(meanings[error.code]) : error;
}

function notRevoked(config: Config, error: unknown): string {
  return `The old tokens were not revoked. ${messageOf(error)} Look for them at ${applicationsPage(config)}.`;
}

function applicationsPage({ gitlabUrl }: Config): string {
  return `${gitlabUrl}/-/user_settings/applications`;
}
