import {
  type Call,
  choice,
  fields,
  flag,
  inProject,
  list,
  object,
  objectsIn,
  rest,
  text,
} from '../../core/action/index.js';
import { commitRow, commitView } from '../entities/commit.js';
import { fullSha } from '../params/commit-sha.js';
import { pastTime } from '../params/time.js';
import { change, preparedChanges } from './changes.js';
import { commitParams, inCommit, refParam, repositoryPath, startsBranch } from './params.js';

const COMMITS = '/projects/:project_id/repository/commits';

const history = {
  kind: 'read',
  route: `GET ${COMMITS}`,
  params: {
    ...inProject,
    ref_name: refParam.described('Branch, tag or range such as v1..v2; default: the default branch'),
    path: repositoryPath.described('Only commits that touch this file or folder'),
    author: text('Name or email'),
    since: pastTime('ISO 8601'),
    until: pastTime('ISO 8601'),
    all: flag('From every branch'),
    first_parent: flag(),
    with_stats: flag('Count added and removed lines'),
  },
  list: 'commits',
  show: [...commitRow, 'stats.additions', 'stats.deletions'],
} as const;

const ontoBranch = {
  ...inCommit,
  branch: commitParams.branch,
  dry_run: flag('Only check that it applies').repliedAs(null),
};

const applied = {
  uses: ['repository.file_update'],
  reshape(body: unknown, { dry_run }: { dry_run?: boolean }, call: Call): unknown {
    if (dry_run) call.note('It applies cleanly. This was a dry run, so nothing was committed.');
    return body;
  },
  show: [...commitView, 'dry_run'],
};

export const createCommit = rest({
  id: 'repository.commit_create',
  tool: 'gitlab_commit_create',
  everyday: true,
  kind: 'write',
  description: 'Create, update, move or delete several files in one commit.',
  keywords: 'push multiple changes rename',
  uses: ['repository.file_create', 'repository.file_update', 'repository.file_delete'],
  usesWith: { ...startsBranch, start_sha: 'branch.create', force: 'branch.delete' },
  route: `POST ${COMMITS}`,
  params: {
    ...inProject,
    ...commitParams,
    actions: list(object(change)).required(),
    start_sha: text('Create branch from this commit'),
    force: flag("Discard the branch's own commits, and start again from start_branch or start_sha; needs confirm")
      .reading((force) => force || undefined)
      .confirming((force) => force && "discard the branch's own commits"),
  },
  atMostOne: [['start_branch', 'start_sha']],
  confirms: true,
  async prepare({ project_id, branch, start_branch, actions, ...input }, call) {
    const start_sha = input.start_sha && (await fullSha(call, project_id, input.start_sha));
    return {
      start_sha,
      actions: await preparedChanges(call, project_id, start_sha ?? start_branch ?? branch, actions),
    };
  },
  show: [...commitView, 'stats'],
});

export const commits = [
  rest({
    id: 'repository.commit_list',
    tool: 'gitlab_commit_list',
    everyday: true,
    description: 'List the commits of a branch or tag, the newest first.',
    keywords: 'git log history recent last latest',
    ...history,
  }),
  rest({
    id: 'repository.file_history',
    description: 'List the commits that changed the file or folder in path.',
    keywords: 'git log revisions',
    uses: ['repository.commit_list'],
    ...history,
  }),
  rest({
    id: 'repository.commit_get',
    tool: 'gitlab_commit_get',
    everyday: true,
    kind: 'read',
    description: 'Get one commit: its message, author, parents, line counts and pipeline.',
    keywords: 'show sha details',
    route: `GET ${COMMITS}/:sha`,
    params: inCommit,
    show: fields(`
      id short_id title message author_name author_email authored_date committer_name committed_date parent_ids stats
      last_pipeline.id last_pipeline.status web_url`),
  }),
  createCommit,
  rest({
    id: 'repository.commit_cherry_pick',
    tool: 'gitlab_commit_cherry_pick',
    kind: 'write',
    description: 'Cherry-pick a commit onto a branch.',
    keywords: 'backport apply port copy onto',
    route: `POST ${COMMITS}/:sha/cherry_pick`,
    params: { ...ontoBranch, message: text() },
    ...applied,
  }),
  rest({
    id: 'repository.commit_revert',
    tool: 'gitlab_commit_revert',
    kind: 'write',
    description: 'Revert a commit, with a new commit on a branch.',
    keywords: 'undo roll back',
    route: `POST ${COMMITS}/:sha/revert`,
    params: ontoBranch,
    ...applied,
  }),
  rest({
    id: 'repository.commit_refs',
    tool: 'gitlab_commit_refs',
    kind: 'read',
    description: 'List the branches and tags that contain a commit.',
    keywords: 'made it into included reached release',
    route: `GET ${COMMITS}/:sha/refs`,
    params: { ...inCommit, type: choice(['branch', 'tag', 'all']) },
    list: 'refs',
    show: fields('type name'),
  }),
  rest({
    id: 'repository.commit_merge_requests',
    tool: 'gitlab_commit_merge_requests',
    kind: 'read',
    description: 'List the merge requests that brought in a commit.',
    keywords: 'introduced associated',
    route: `GET ${COMMITS}/:sha/merge_requests`,
    params: { ...inCommit, state: choice(['opened', 'closed', 'locked', 'merged']) },
    // Before 18.2, GitLab ignores state.
    reshape: (rows: unknown, { state }) =>
      state && Array.isArray(rows) ? objectsIn(rows).filter((row) => row.state === state) : rows,
    list: 'merge_requests',
    show: fields('iid project_id title state author.username source_branch target_branch'),
  }),
  rest({
    id: 'repository.commit_signature',
    tool: 'gitlab_commit_signature',
    kind: 'read',
    description: "Get a commit's GPG, SSH or X.509 signature and whether it is verified. An unsigned commit gives 404.",
    keywords: 'signed verify verified',
    route: `GET ${COMMITS}/:sha/signature`,
    params: inCommit,
    show: fields(`
      signature_type verification_status gpg_key_primary_keyid gpg_key_user_name gpg_key_user_email key.title
      x509_certificate.subject x509_certificate.email`),
  }),
  rest({
    id: 'repository.merge_base',
    kind: 'read',
    description: 'Find the common ancestor of two or more branches, tags or commits.',
    keywords: 'diverged fork point branch off split branched',
    route: 'GET /projects/:project_id/repository/merge_base',
    params: { ...inProject, refs: list(text(), 'At least two').required() },
    show: commitView,
  }),
];
