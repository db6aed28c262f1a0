// The objects that carry notes, threads, reactions, events and tracked time.
import { inIssue, inMergeRequest, inProject, type Params, text } from '../../core/action/index.js';

export interface Parent {
  /** With its article, as descriptions name it. */
  readonly noun: string;
  readonly path: `/${string}`;
  readonly params: Params;
  /** Other words for it, for search. */
  readonly keywords: string;
  /** GitLab runs no quick actions in its comments, and has no internal ones. */
  readonly hasPlainNotes?: boolean;
}

/** A parent that people are assigned to, with the names that its action ids and tools use for it. */
export interface Issuable extends Parent {
  readonly domain: string;
  readonly short: string;
}

export const issue: Issuable = {
  domain: 'issue',
  short: 'issue',
  noun: 'an issue',
  path: '/projects/:project_id/issues/:issue_iid',
  params: inIssue,
  keywords: 'ticket',
};

export const mergeRequest: Issuable = {
  domain: 'merge_request',
  short: 'mr',
  noun: 'a merge request',
  path: '/projects/:project_id/merge_requests/:merge_request_iid',
  params: inMergeRequest,
  keywords: 'pull request',
};

export const commit: Parent = {
  noun: 'a commit',
  path: '/projects/:project_id/repository/commits/:commit_sha',
  params: { ...inProject, commit_sha: text().required() },
  keywords: 'sha',
};
