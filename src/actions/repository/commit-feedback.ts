// What people and checks have said of a commit.
import {
  ActionError,
  type Call,
  choice,
  decimal,
  fields,
  flag,
  type GitLabError,
  integer,
  type JsonObject,
  markdown,
  rest,
  text,
} from '../../core/action/index.js';
import type { CommitComment } from '../entities/commit.js';
import { withRefusals } from '../families/refusals.js';
import { fullSha } from '../params/commit-sha.js';
import { inCommit, repositoryPath } from './params.js';

const COMMIT = '/projects/:project_id/repository/commits/:sha';

const placeView = fields('author.username created_at path line line_type');
const statusView = fields('id name status ref allow_failure description target_url');

const setStatus = rest({
  id: 'repository.commit_status_set',
  showsCiOutput: true,
  tool: 'gitlab_commit_status_set',
  kind: 'write',
  description: 'Report the status of an external check or build on a commit.',
  keywords: 'mark jenkins',
  route: 'POST /projects/:project_id/statuses/:sha',
  params: {
    ...inCommit,
    state: choice(['pending', 'running', 'success', 'failed', 'canceled', 'skipped'])
      .needing({ version: '17.6' }, ['skipped'])
      .required(),
    name: text('Tells this check from others'),
    context: text('Same as name'),
    ref: text(),
    description: text(),
    target_url: text(),
    coverage: decimal(),
    pipeline_id: integer(),
  },
  show: [...statusView, 'sha'],
});

/** GitLab refuses to set a pending or running status to what it is. */
function unchanged(
  { state, description, target_url, coverage }: JsonObject,
  _call: Call,
  error: GitLabError,
): JsonObject {
  if (/Cannot transition status via :\w+ from :(\w+)/.exec(error.message)?.[1] !== state) throw error;
  const hasDetails = (description ?? target_url ?? coverage) !== undefined;
  const details = hasDetails ? ' GitLab takes a description, target_url or coverage only with a new state.' : '';
  return { status: 'unchanged', message: `It was already ${String(state)}; nothing changed.${details}` };
}

export const commitFeedback = [
  rest({
    id: 'repository.commit_comments',
    tool: 'gitlab_commit_comments',
    kind: 'read',
    description: 'List the comments on a commit.',
    keywords: 'notes',
    route: `GET ${COMMIT}/comments`,
    params: inCommit,
    list: 'comments',
    show: [...placeView, 'note'],
  }),
  rest({
    id: 'repository.commit_comment_create',
    tool: 'gitlab_commit_comment_create',
    kind: 'write',
    description: 'Comment on a commit, or on one line of it.',
    keywords: 'note add',
    route: `POST ${COMMIT}/comments`,
    params: {
      ...inCommit,
      note: markdown().required(),
      path: repositoryPath.described('With line'),
      line: integer(undefined, { minimum: 1 }),
      line_type: choice(['new', 'old'], 'old for a removed line; default: new'),
    },
    prepare({ path, line, line_type = 'new' }) {
      if (!path !== !line) throw new ActionError('input', 'To comment on a line, give both path and line.');
      return path ? { line_type } : {};
    },
    reshape(comment: CommitComment | undefined, { path }, call) {
      if (path && !comment?.path)
        call.note("That line is not in the commit's diff, so the comment is on the commit as a whole.");
      return comment;
    },
    show: placeView,
  }),
  rest({
    id: 'repository.commit_statuses',
    showsCiOutput: true,
    tool: 'gitlab_commit_statuses',
    kind: 'read',
    description: 'List the statuses of a commit: its CI jobs and external checks.',
    keywords: 'check runs checks',
    route: `GET ${COMMIT}/statuses`,
    params: {
      ...inCommit,
      ref: text(),
      stage: text(),
      name: text(),
      pipeline_id: integer().needing({ version: '17.9' }),
      all: flag('Old attempts too'),
    },
    prepare: async ({ project_id, sha }, call) => ({ sha: await fullSha(call, project_id, sha) }),
    list: 'statuses',
    show: statusView,
  }),
  withRefusals(setStatus, { status: 400, means: unchanged }),
];
