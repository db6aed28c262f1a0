/** Reading and reviewing a merge request: diffs, threads, drafts and approvals. */
import type { Json } from '../json.js';
import { contentOf, isValidPosition, showDiff } from '../diffs.js';
import { projectOf, shaOf, showUser, webUrl } from '../lookup.js';
import { page } from '../paging.js';
import type { Reply } from '../reply.js';
import { badParameter, type RouteCall, created, flag, found, now, ok, refuse, route, text } from '../route.js';
import type { Draft, Review } from '../seeded-review.js';

const AT = '/projects/:id/merge_requests/:iid';
const NO_POSITION = {
  base_sha: null,
  start_sha: null,
  head_sha: null,
  old_path: null,
  new_path: null,
  position_type: 'text',
};

const mergeRequestOf = (call: RouteCall): Json =>
  found(projectOf(call).mergeRequests.find(({ iid }) => String(iid) === call.at.iid));

function reviewOf(call: RouteCall): Review {
  const iid = Number(mergeRequestOf(call).iid);
  return (projectOf(call).reviews[iid] ??= { files: [], pushed_at: now(), discussions: [], drafts: [], approvers: [] });
}

const ownDrafts = (call: RouteCall): Draft[] =>
  reviewOf(call).drafts.filter(({ author_id }) => author_id === call.user.id);
const draftOf = (call: RouteCall): Draft => found(ownDrafts(call).find(({ id }) => String(id) === call.at.draft));
const showDraft = (draft: Draft): Json => ({ discussion_id: null, ...draft, position: draft.position ?? NO_POSITION });

function positionIn(call: RouteCall): Json | undefined {
  const position = call.params.position as Json | undefined;
  const missing = ['base_sha', 'start_sha', 'head_sha', 'position_type'].find((name) => position && !position[name]);
  return missing ? badParameter(`position[${missing}] is missing`) : position;
}

/** Gives nothing for a position that is not in the diff. */
function startThread(call: RouteCall, body: string, position?: Json): Json | undefined {
  const { files, discussions } = reviewOf(call);
  if (position && !isValidPosition(files, mergeRequestOf(call).diff_refs as Json, position)) return undefined;
  const id = ++call.state.lastId;
  const about = {
    id,
    body: body.replaceAll('\r', '').trimEnd(),
    author: showUser(call),
    created_at: now(),
    system: false,
  };
  const note = { ...about, resolvable: true, resolved: false, ...(position && { position }) };
  discussions.push({ id: shaOf(String(id)), notes: [note] });
  return discussions.at(-1);
}

/** As on GitLab, a draft with a wrong position is accepted, and vanishes without a word when it is published. */
function publish(call: RouteCall, drafts: Draft[]): Reply {
  for (const { note, position } of drafts) startThread(call, note, position);
  reviewOf(call).drafts = reviewOf(call).drafts.filter((draft) => !drafts.includes(draft));
  return { status: 204 };
}

function showApprovals(call: RouteCall): Json {
  const { approvers } = reviewOf(call);
  const users = call.state.users.filter(({ id }) => approvers.includes(id));
  return {
    approved: users.length > 0,
    user_has_approved: approvers.includes(call.user.id),
    approved_by: users.map((user) => ({ user: showUser({ ...call, user }) })),
  };
}

export const reviews = [
  route(`GET ${AT}`, 'include_rebase_in_progress include_diverged_commits_count', (call) =>
    ok({ ...mergeRequestOf(call), web_url: webUrl(call, `merge_requests/${call.at.iid}`) }),
  ),

  route(`GET ${AT}/diffs`, 'page per_page', (call) => page(call, reviewOf(call).files, (file) => showDiff(file))),

  route(`GET ${AT}/changes`, 'access_raw_diffs', (call) => {
    const changes = reviewOf(call).files.map((file) => showDiff(file, flag(call, 'access_raw_diffs')));
    return ok({ ...mergeRequestOf(call), changes });
  }),

  route(`GET ${AT}/versions`, 'page per_page', (call) =>
    page(call, [{ id: 1, head_commit_sha: mergeRequestOf(call).sha, created_at: reviewOf(call).pushed_at }]),
  ),

  // The stand-in knows files only at the heads of merge requests.
  route('GET /projects/:id/repository/files/:path/raw', 'ref lfs', (call) => {
    const { mergeRequests, reviews } = projectOf(call);
    const iid = Number(mergeRequests.find(({ sha }) => sha === call.params.ref)?.iid);
    return {
      text: contentOf(
        found(
          reviews[iid]?.files.find(({ new_path }) => new_path === call.at.path),
          'File',
        ),
      ),
    };
  }),

  route(`GET ${AT}/discussions`, 'page per_page', (call) => page(call, reviewOf(call).discussions)),

  route(`POST ${AT}/discussions`, 'body* position', (call) =>
    created(
      startThread(call, text(call, 'body') ?? '', positionIn(call)) ??
        refuse(400, '400 Bad request - Note {:line_code=>["can\'t be blank", "must be a valid line code"]}'),
    ),
  ),

  // Unlike a thread, a plain note cannot be resolved, and so blocks no merge.
  route(`POST ${AT}/notes`, 'body* internal', (call) => {
    const [note] = startThread(call, text(call, 'body') ?? '')?.notes as [Json];
    return created(Object.assign(note, { resolvable: false, resolved: undefined }));
  }),

  route(`GET ${AT}/draft_notes`, '', (call) => ok(ownDrafts(call).map(showDraft))),

  route(`GET ${AT}/draft_notes/:draft`, '', (call) => ok(showDraft(draftOf(call)))),

  route(`POST ${AT}/draft_notes`, 'note* position', (call) => {
    const draft = {
      id: ++call.state.lastId,
      author_id: call.user.id,
      note: text(call, 'note') ?? '',
      position: positionIn(call),
    };
    reviewOf(call).drafts.push(draft);
    return created(showDraft(draft));
  }),

  route(`PUT ${AT}/draft_notes/:draft`, 'note* position', (call) =>
    ok(showDraft(Object.assign(draftOf(call), { note: text(call, 'note'), position: positionIn(call) }))),
  ),

  route(`PUT ${AT}/draft_notes/:draft/publish`, '', (call) => publish(call, [draftOf(call)])),

  route(`POST ${AT}/draft_notes/bulk_publish`, '', (call) => publish(call, ownDrafts(call))),

  route(`GET ${AT}/approvals`, '', (call) => ok(showApprovals(call))),

  route(`POST ${AT}/approve`, 'sha', (call) => {
    const { sha } = mergeRequestOf(call);
    if ((call.params.sha ?? sha) !== sha) refuse(409, `SHA does not match HEAD of source branch: ${String(sha)}`);
    if (reviewOf(call).approvers.includes(call.user.id)) refuse(401, '401 Unauthorized');
    reviewOf(call).approvers.push(call.user.id);
    return created(showApprovals(call));
  }),
];
