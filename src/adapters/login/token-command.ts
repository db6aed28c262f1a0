import { parseArgsStringToArgv } from 'string-argv';
import type { TokenSource } from '../../core/common/caller.js';
import { ActionError, messageOf } from '../../core/common/errors.js';
import type { Clock } from '../../core/ports/clock.js';
import { type PrintedToken, tokenIn } from './printed-token.js';
import { runProgram } from './run-program.js';

/** After a run that brought nothing new. Each run may put a dialog in front of the user. */
const COOLDOWN_MS = 10_000;

/** The token that `--token-command` prints. It runs when first needed, after a 401, and when its token has expired. */
export class TokenCommand implements TokenSource {
  private known?: PrintedToken;
  /** The latest run. Whoever needs a new token shares it, until `until`. */
  private latest?: { readonly token: Promise<string>; until: number };

  constructor(
    private readonly command: string,
    private readonly gitlabUrl: string,
    private readonly clock: Clock,
  ) {}

  current(): Promise<string> {
    return this.tokenOtherThan(undefined);
  }

  renew(rejected: string): Promise<string> {
    return this.tokenOtherThan(rejected);
  }

  private async tokenOtherThan(rejected: string | undefined): Promise<string> {
    const { known, clock } = this;
    if (known && known.token !== rejected && clock.now() < known.expiresAt) return known.token;
    if (!this.latest || clock.now() >= this.latest.until) {
      const token = this.run().finally(() => {
        this.latest = { token, until: this.known?.token === known?.token ? clock.now() + COOLDOWN_MS : 0 };
      });
      this.latest = { token, until: Infinity };
    }
    return this.latest.token;
  }

  private async run(): Promise<string> {
    const words = parseArgsStringToArgv(this.command);
    // glab picks its instance by this.
    const env = { ...process.env, GITLAB_HOST: this.gitlabUrl };
    try {
      this.known = tokenIn(await runProgram(words, env, this.clock), this.gitlabUrl);
      return this.known.token;
    } catch (error) {
      const advice = 'Its output is never shown here: run it in a terminal.';
      throw new ActionError('failed', `--token-command gave no token: ${words[0]} ${messageOf(error)}. ${advice}`);
    }
  }
}
