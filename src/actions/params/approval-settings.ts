// GitLab has two routes for a project's approval settings, and they word some of them the other way round.
import { flag, type Param } from '../../core/action/index.js';

const LOOSENINGS = {
  author: 'let authors approve their own merge requests',
  committer: 'let people approve merge requests that they committed to',
  override: 'let each merge request change its own approval rules',
  push: 'keep approvals when new commits are pushed',
  reauthentication: 'let people approve without signing in again',
};

/** A setting that asks for confirmation when it is given the value that is `looser`. */
export function safeguard(
  against: keyof typeof LOOSENINGS,
  looser: boolean,
  description?: string,
): Param<boolean, false> {
  return flag(description).confirming((value) => value === looser && LOOSENINGS[against]);
}

export const reauthentication = safeguard('reauthentication', false).needing({ version: '17.1' });
export const selectiveRemovals = flag('A push resets only the approvals of code owners whose files changed');
