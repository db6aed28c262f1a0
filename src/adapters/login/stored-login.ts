import type { TokenSource } from '../../core/common/caller.js';
import { ActionError } from '../../core/common/errors.js';
import { SingleFlight } from '../../core/common/single-flight.js';
import type { Clock } from '../../core/ports/clock.js';
import type { GitLab } from '../../core/ports/gitlab.js';
import { tokenOwner } from '../gitlab/token-owner.js';
import type { Login, LoginFile } from './login-file.js';

const REFRESH_AHEAD_MS = 60_000;

/** The token of `gitlab-mcp login`. The file is read for each request, since another process may have changed it. */
export class StoredLogin implements TokenSource {
  /** Those of the login that was read last. */
  scopes?: readonly string[];
  private readonly refreshes = new SingleFlight<string>();

  constructor(
    private readonly file: LoginFile,
    private readonly gitlabUrl: string,
    private readonly gitlab: GitLab,
    private readonly clock: Clock,
  ) {}

  async current(): Promise<string> {
    const { accessToken, expiresAt } = this.requireLogin(await this.file.read());
    const isFresh = Date.parse(expiresAt) - this.clock.now() > REFRESH_AHEAD_MS;
    return isFresh ? accessToken : this.replace(accessToken);
  }

  async renew(rejected: string): Promise<string> {
    const token = await this.current();
    return token !== rejected || (await this.isLive(token)) ? token : this.replace(token);
  }

  /** Resolves once no refresh is under way. One that is broken off loses the login. */
  settled(): Promise<void> {
    return this.refreshes.settled();
  }

  private replace(stale: string): Promise<string> {
    return this.refreshes.run(stale, () => this.refresh(stale));
  }

  private async refresh(stale: string): Promise<string> {
    const { DeviceApplication, OAuthRefusal } = await import('./device-application.js');
    return this.file.change(async (stored, save) => {
      const login = this.requireLogin(stored);
      if (login.accessToken !== stale) return login.accessToken;
      const application = new DeviceApplication(this.gitlabUrl, login.clientUid, this.gitlab, this.clock);
      const next = await application.refresh(login).catch((error: unknown) => {
        if (!(error instanceof OAuthRefusal && /^invalid_(grant|client)$/.test(error.code))) throw error;
        throw new ActionError('refused', `GitLab has ended the login to ${this.gitlabUrl}. Run gitlab-mcp login.`);
      });
      await save(next);
      return next.accessToken;
    });
  }

  /** A 401 for a lack of rights is no reason to end the token that other processes are using. */
  private isLive(token: string): Promise<boolean> {
    return tokenOwner(this.gitlab, token).then(
      (owner) => owner !== undefined,
      () => true,
    );
  }

  private requireLogin(login: Login | undefined): Login {
    if (!login) throw new ActionError('refused', `You are logged out of ${this.gitlabUrl}. Run gitlab-mcp login.`);
    this.scopes = login.scopes;
    return login;
  }
}
