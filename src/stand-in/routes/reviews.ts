/** Reading and reviewing a merge request: diffs, drafts and approvals. */
import { logEvent, settleTodos, targeting } from '../activity.js';
import { discard } from '../collection.js';
import { rawDiff, showDiff } from '../diffs.js';
import { MERGE_REQUEST as AT, mergeRequestOf, showIssuable } from '../issuables.js';
import type { Json } from '../json.js';
import { byId, projectOf, showCommit, showUser } from '../lookup.js';
import { approvalsLeft } from '../merging.js';
import { page } from '../paging.js';
import type { Reply } from '../reply.js';
import { type RouteCall, created, flag, NO_CONTENT, ok, refuse, route, text } from '../route.js';
import type { Draft, Review, VersionRecord } from '../records.js';
import { addReply, resolveNotes, reviewerState, reviewFor } from '../threads.js';
import { commitsOf } from './merge-requests.js';
import { positionIn, startThread, threadOf } from './notes.js';

const NO_POSITION = {
  base_sha: null,
  start_sha: null,
  head_sha: null,
  old_path: null,
  new_path: null,
  position_type: 'text',
};

const reviewOf = (call: RouteCall): Review => reviewFor(projectOf(call), mergeRequestOf(call));

const ownDrafts = (call: RouteCall): Draft[] =>
  reviewOf(call).drafts.filter(({ author_id }) => author_id === call.user.id);
const draftOf = (call: RouteCall): Draft => byId(ownDrafts(call), call.at.draft);
const showDraft = (draft: Draft): Json => ({
  ...draft,
  discussion_id: draft.discussion_id ?? null,
  position: draft.position ?? NO_POSITION,
});

/** As on GitLab, a draft with a wrong position is accepted, and vanishes without a word when it is published. */
function publish(call: RouteCall, drafts: Draft[]): Reply {
  const mr = mergeRequestOf(call);
  for (const draft of drafts) {
    const thread = draft.discussion_id ? threadOf(call, mr, draft.discussion_id) : undefined;
    if (thread) addReply(call, mr, thread, draft.note);
    else startThread(call, mr, draft.note, draft.position);
    if (thread && draft.resolve_discussion) resolveNotes(call, thread.notes, true);
    discard(reviewOf(call).drafts, draft);
  }
  return NO_CONTENT;
}

function versionsOf(call: RouteCall): (VersionRecord & { id: number })[] {
  const [{ sha, diff_refs }, { versions, files, pushed_at }] = [mergeRequestOf(call), reviewOf(call)];
  const all = versions ?? [{ base_sha: '', start_sha: '', ...diff_refs, head_sha: sha, created_at: pushed_at, files }];
  return all.map((version, index) => ({ ...version, id: all.length - index }));
}

const showVersion = ({
  id,
  base_sha,
  start_sha,
  head_sha,
  created_at,
  files,
}: VersionRecord & { id: number }): Json => ({
  ...{ id, created_at, real_size: String(files.length), state: 'collected' },
  ...{ head_commit_sha: head_sha, base_commit_sha: base_sha, start_commit_sha: start_sha },
});

const people = (call: RouteCall, ids: number[]): Json[] =>
  call.state.users.filter(({ id }) => ids.includes(id)).map((user) => showUser(call, user));

function showApprovals(call: RouteCall): Json {
  const { approvers, rule } = reviewOf(call);
  const approvals_left = approvalsLeft(projectOf(call), mergeRequestOf(call));
  const user_has_approved = approvers.includes(call.user.id);
  return {
    approved: approvers.length > 0 && approvals_left === 0,
    user_has_approved,
    approved_by: people(call, approvers).map((user) => ({ user })),
    ...(rule && {
      ...{ approvals_required: rule.required, approvals_left, user_can_approve: !user_has_approved },
      approval_rules_left: approvals_left > 0 ? [{ id: 1, name: rule.name, rule_type: 'regular' }] : [],
    }),
  };
}

function showRules(call: RouteCall): Json[] {
  const { approvers, rule } = reviewOf(call);
  if (!rule) return [];
  const approved = approvalsLeft(projectOf(call), mergeRequestOf(call)) === 0;
  const about = { id: 1, name: rule.name, rule_type: 'regular', approvals_required: rule.required, approved };
  const eligible = people(call, rule.eligible);
  return [
    { ...about, eligible_approvers: eligible, users: eligible, groups: [], approved_by: people(call, approvers) },
  ];
}

export const reviews = [
  route(`GET ${AT}/diffs`, 'unidiff page per_page', (call) =>
    page(call, reviewOf(call).files, (file) => showDiff(file)),
  ),

  route(`GET ${AT}/raw_diffs`, '', (call) => ({ text: reviewOf(call).files.map(rawDiff).join('') })),

  route(`GET ${AT}/changes`, 'access_raw_diffs unidiff', (call) => {
    const changes = reviewOf(call).files.map((file) => showDiff(file, flag(call, 'access_raw_diffs')));
    return ok({ ...showIssuable(call, mergeRequestOf(call)), changes });
  }),

  route(`GET ${AT}/versions`, 'page per_page', (call) => page(call, versionsOf(call), showVersion)),

  route(`GET ${AT}/versions/:version`, 'unidiff', (call) => {
    const version = byId(versionsOf(call), call.at.version);
    const commits = commitsOf(projectOf(call), { ...mergeRequestOf(call), diff_refs: version });
    const diffs = version.files.map((file) => showDiff(file));
    return ok({ ...showVersion(version), commits: commits.map((commit) => showCommit(call, commit)), diffs });
  }),

  route(`GET ${AT}/reviewers`, 'page per_page', (call) => {
    const [{ reviewers = [], created_at }, review] = [mergeRequestOf(call), reviewOf(call)];
    return page(call, reviewers, (user) => ({
      user: showUser(call, user),
      state: reviewerState(review, user.id),
      created_at,
    }));
  }),

  route(`GET ${AT}/draft_notes`, '', (call) => ok(ownDrafts(call).map(showDraft))),

  route(`GET ${AT}/draft_notes/:draft`, '', (call) => ok(showDraft(draftOf(call)))),

  route(`POST ${AT}/draft_notes`, 'note* position in_reply_to_discussion_id resolve_discussion', (call) => {
    const replyTo = text(call, 'in_reply_to_discussion_id');
    const draft = {
      id: ++call.state.lastId,
      author_id: call.user.id,
      note: text(call, 'note') ?? '',
      position: positionIn(call),
      discussion_id: replyTo && threadOf(call, mergeRequestOf(call), replyTo).id,
      resolve_discussion: flag(call, 'resolve_discussion'),
    };
    reviewOf(call).drafts.push(draft);
    return created(showDraft(draft));
  }),

  route(`PUT ${AT}/draft_notes/:draft`, 'note* position', (call) =>
    ok(showDraft(Object.assign(draftOf(call), { note: text(call, 'note'), position: positionIn(call) }))),
  ),

  route(`DELETE ${AT}/draft_notes/:draft`, '', (call) => {
    discard(reviewOf(call).drafts, draftOf(call));
    return NO_CONTENT;
  }),

  route(`PUT ${AT}/draft_notes/:draft/publish`, '', (call) => publish(call, [draftOf(call)])),

  route(`POST ${AT}/draft_notes/bulk_publish`, '', (call) => publish(call, ownDrafts(call))),

  route(`GET ${AT}/approvals`, '', (call) => ok(showApprovals(call))),

  route(`GET ${AT}/approval_rules`, 'page per_page', (call) => page(call, showRules(call))),

  route(`GET ${AT}/approval_state`, '', (call) => ok({ approval_rules_overwritten: false, rules: showRules(call) })),

  route(`POST ${AT}/approve`, 'sha', (call) => {
    const [mr, review] = [mergeRequestOf(call), reviewOf(call)];
    if ((call.params.sha ?? mr.sha) !== mr.sha) refuse(409, `SHA does not match HEAD of source branch: ${mr.sha}`);
    if (review.approvers.includes(call.user.id)) refuse(401, '401 Unauthorized');
    review.approvers.push(call.user.id);
    delete review.verdicts?.[call.user.id];
    logEvent(call, 'approved', targeting(mr));
    settleTodos(call, mr);
    return created(showApprovals(call));
  }),

  route(`POST ${AT}/unapprove`, '', (call) => {
    if (!reviewOf(call).approvers.includes(call.user.id)) refuse(404, '404 Not Found');
    discard(reviewOf(call).approvers, call.user.id);
    return created(showApprovals(call));
  }),
];
