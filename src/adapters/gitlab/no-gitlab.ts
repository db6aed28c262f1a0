import { GitLab } from '../../core/ports/gitlab.js';

const NO_GITLAB = 'An action called GitLab, but the module was given gitlabUrl: false.';

/** The port of a server without GitLab. Using it is the application's mistake, so the cause goes to the log. */
export class NoGitLab extends GitLab {
  request(): Promise<never> {
    return Promise.reject(new Error(NO_GITLAB));
  }

  open(): Promise<never> {
    return this.request();
  }
}
