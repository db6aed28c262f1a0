import type { IncomingMessage } from 'node:http';
import type { GitLabCredential, HostExtensions } from '../../config/module-options.js';
import type { Caller } from '../../core/common/caller.js';
import { isClientError } from '../host/http-exceptions.js';
import { Authenticator, AuthError } from './authenticator.js';

/** The application says who a caller is, and which GitLab token is theirs. */
export class HostAuthenticator extends Authenticator {
  constructor(
    private readonly credential: NonNullable<HostExtensions['credential']>,
    private readonly needsToken: boolean,
  ) {
    super();
  }

  async authenticate(_request: IncomingMessage, frameworkRequest: unknown): Promise<Caller> {
    let found: Partial<GitLabCredential> | undefined;
    try {
      found = await this.credential(frameworkRequest);
    } catch (error) {
      throw isClientError(error) ? new AuthError(error.getStatus(), error.message) : error;
    }
    if (!found)
      throw new AuthError(401, `This application has no ${this.needsToken ? 'GitLab ' : ''}credential for you.`);
    const { id, token = '' } = found;
    // Users without an id would all be one caller, with each other's sessions and questions.
    const hasId = typeof id === 'number' ? Number.isFinite(id) : typeof id === 'string' && id !== '';
    if (!hasId || typeof token !== 'string' || (this.needsToken && token === ''))
      throw new Error('credential must return { id, token }, with neither one empty, or undefined.');
    return { id: `host:${id}`, token };
  }
}
