import { randomUUID } from 'node:crypto';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { ActionError, messageOf } from '../../core/common/errors.js';
import { isObject, parseJson } from '../../core/common/json.js';

const FORMAT = 1;

export interface Login {
  /** The GitLab application that the tokens were given to. */
  readonly clientUid: string;
  readonly accessToken: string;
  readonly refreshToken: string;
  /** When the access token ends, in ISO 8601. */
  readonly expiresAt: string;
  readonly scopes: readonly string[];
}

type Logins = Record<string, Login | undefined>;

/** One instance's entry in the file of logins, which several processes share. Readers need no lock. */
export class LoginFile {
  constructor(
    readonly path: string,
    private readonly gitlabUrl: string,
  ) {}

  async read(): Promise<Login | undefined> {
    const login = (await this.readAll())[this.gitlabUrl];
    if (login === undefined || isLogin(login)) return login;
    throw this.damaged();
  }

  /** Runs `work` while no other process changes the file. `save` with `undefined` removes the login. */
  async change<Result>(
    work: (login: Login | undefined, save: (login: Login | undefined) => Promise<void>) => Promise<Result>,
  ): Promise<Result> {
    const { lock } = await import('./lock.js');
    const release = await lock(this.path).catch((error: unknown) => this.cannot('lock', error));
    try {
      const login = await this.read();
      // GitLab takes nothing back, so a full disk must show before it is asked.
      await this.save(login);
      return await work(login, (next) => this.save(next));
    } finally {
      await release();
    }
  }

  private async readAll(): Promise<Logins> {
    const text = await readFile(this.path, 'utf8').catch((error: NodeJS.ErrnoException) =>
      error.code === 'ENOENT' ? undefined : this.cannot('read', error),
    );
    if (text === undefined) return {};
    const stored = parseJson(text);
    if (!isObject(stored)) throw this.damaged();
    if (Number(stored.format) > FORMAT)
      throw new ActionError('failed', `${this.path} was written by a later version of gitlab-mcp. Upgrade this one.`);
    if (stored.format !== FORMAT || !isObject(stored.logins)) throw this.damaged();
    return stored.logins as Logins;
  }

  private async save(login: Login | undefined): Promise<void> {
    const logins = { ...(await this.readAll()), [this.gitlabUrl]: login };
    const temporary = `${this.path}.${randomUUID()}`;
    try {
      const text = `${JSON.stringify({ format: FORMAT, logins }, null, 2)}\n`;
      await writeFile(temporary, text, { mode: 0o600, flag: 'wx', flush: true });
      await rename(temporary, this.path);
    } catch (error) {
      await rm(temporary, { force: true });
      this.cannot('write', error);
    }
  }

  private damaged(): ActionError {
    return new ActionError('failed', `${this.path} is damaged. Delete it, and run gitlab-mcp login.`);
  }

  private cannot(verb: string, error: unknown): never {
    throw new ActionError('failed', `Cannot ${verb} ${this.path}: ${messageOf(error)}.`);
  }
}

function isLogin(value: unknown): value is Login {
  const texts = ['clientUid', 'accessToken', 'refreshToken', 'expiresAt'];
  return isObject(value) && texts.every((name) => typeof value[name] === 'string') && Array.isArray(value.scopes);
}
