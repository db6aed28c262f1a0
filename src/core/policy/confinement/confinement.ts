import type { GitLab } from '../../ports/gitlab.js';
import { AllowedPlaces } from './allowed-places.js';
import { ConfinedGitLab } from './confined-gitlab.js';

/** What `--allowed-projects` asks of each call. */
export class Confinement {
  private readonly allowed: AllowedPlaces;

  constructor(allowedProjects: readonly string[]) {
    this.allowed = new AllowedPlaces(allowedProjects);
  }

  confine(gitlab: GitLab, callerId: string, note: (text: string) => void): GitLab {
    return new ConfinedGitLab(gitlab, this.allowed.seenBy(callerId), note);
  }

  /** GitLab runs quick actions itself, so no request shows where they reach. */
  refuseQuickActions(advice: string): void {
    throw this.allowed.refusal(`Quick actions such as /move can reach other projects. ${advice}, and use an action.`);
  }
}
