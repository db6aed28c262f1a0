import { GitLabError } from '../../../core/common/errors.js';
import { AuthError } from '../authenticator.js';

/** Sign-ins cannot be checked or changed just now. Nothing is wrong with the caller's own, and a wait goes on. */
export class SignInOutage extends GitLabError {
  constructor(what: string) {
    super('unreachable', `${what} Try again shortly.`, { transient: true });
  }

  /** Not a 401, which would make the client throw away tokens that are good. */
  toAuthError(): AuthError {
    return new AuthError(503, this.message, { 'Retry-After': '5' });
  }
}
