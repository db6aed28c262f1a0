import {
  type Action,
  type Call,
  defineAction,
  fields,
  fitText,
  flag,
  hasStatus,
  inMergeRequest,
  integer,
  type JsonObject,
  MAX_RESULT_BYTES,
  requestFor,
  rest,
  unlessMissing,
} from '../../core/action/index.js';
import { Changes, FILES_PER_PAGE } from '../diff/changes.js';
import { gitDiffOf } from '../diff/git-diff.js';
import { noteWithheld } from '../diff/withheld.js';
import { mergeRequest } from '../families/parents.js';
import { diffView } from '../entities/diff.js';

const withheld = noteWithheld('Try merge_request.review_context with files, or read the file.');
const versionView = fields('id head_commit_sha base_commit_sha start_commit_sha real_size created_at');
const unidiff = flag('Add file headers').needing({ version: '16.5', instead: 'mr_review.raw_diffs has them.' }, [true]);

const rawDiffs = {
  kind: 'read',
  route: `GET ${mergeRequest.path}/raw_diffs`,
  params: { ...inMergeRequest, offset: integer('Characters to skip', { minimum: 0 }).notSent() },
} as const;
const RAW_BYTES = MAX_RESULT_BYTES - 1000;

const changesPage = rest({
  id: 'mr_review.changes_get',
  tool: 'gitlab_mr_changes_get',
  knownAs: 'diff',
  everyday: true,
  kind: 'read',
  description: 'List the files that a merge request changes, each with its diff.',
  keywords: 'changed modified pull request',
  route: `GET ${mergeRequest.path}/diffs`,
  params: { ...inMergeRequest, unidiff },
  reshape: withheld,
  list: 'changes',
  show: diffView,
});

/** Some versions fail on a page that is larger than their own. It is then put together from those. */
const changes: Action = {
  ...changesPage,
  async run(input, call) {
    const { page = 1, per_page = 0 } = input as { page?: number; per_page?: number };
    if (input.max_rows ?? input.count_by) return changesPage.run({ per_page: FILES_PER_PAGE, ...input }, call);
    try {
      return await changesPage.run(input, call);
    } catch (error) {
      if (per_page <= FILES_PER_PAGE || !hasStatus(error, 500, 502, 503, 504)) throw error;
    }
    const start = (page - 1) * per_page;
    const skipped = start % FILES_PER_PAGE;
    const rows: unknown[] = [];
    let last: { has_more: boolean; total_items: number | null } = { has_more: true, total_items: null };
    for (
      let small = Math.floor(start / FILES_PER_PAGE) + 1;
      last.has_more && rows.length < skipped + per_page;
      small++
    ) {
      const part = await changesPage.run({ ...input, page: small, per_page: FILES_PER_PAGE }, call);
      const { changes, pagination } = part as { changes: unknown[]; pagination: typeof last };
      rows.push(...changes);
      last = { ...pagination, has_more: pagination.has_more && changes.length > 0 };
    }
    const { total_items } = last;
    const has_more = last.has_more || rows.length > skipped + per_page;
    const total_pages = total_items && Math.ceil(total_items / per_page);
    return {
      changes: rows.slice(skipped, skipped + per_page),
      pagination: {
        page,
        per_page,
        total_items,
        total_pages,
        next_page: has_more ? page + 1 : 0,
        prev_page: page - 1,
        has_more,
      },
    };
  },
};

export default [
  changes,
  defineAction({
    id: 'mr_review.raw_diffs',
    tool: 'gitlab_mr_raw_diffs',
    description: "Get a merge request's whole diff as plain text, as git prints it.",
    keywords: 'patch unified raw',
    ...rawDiffs,
    rest: { route: rawDiffs.route },
    async run(input, call) {
      const { offset = 0 } = input;
      const text = await textAfter(rawDiffOf(input, call), offset, RAW_BYTES);
      const raw_diff = fitText(text, RAW_BYTES);
      const has_more = raw_diff.length < text.length;
      if (has_more) call.suggest(`More exists: call again with offset: ${offset + raw_diff.length}.`);
      return { raw_diff, has_more };
    },
  }),
  rest({
    id: 'mr_review.diff_versions_list',
    tool: 'gitlab_mr_diff_versions_list',
    kind: 'read',
    description: "List the versions of a merge request's diff, one for each push, newest first.",
    keywords: 'revisions history',
    route: `GET ${mergeRequest.path}/versions`,
    params: inMergeRequest,
    list: 'diff_versions',
    show: fields('id head_commit_sha real_size created_at'),
  }),
  rest({
    id: 'mr_review.diff_version_get',
    tool: 'gitlab_mr_diff_version_get',
    kind: 'read',
    description: "Get one version of a merge request's diff, with its commits.",
    keywords: 'revision earlier push',
    route: `GET ${mergeRequest.path}/versions/:version_id`,
    params: { ...inMergeRequest, version_id: integer().required(), unidiff },
    reshape: withheld,
    show: [...versionView, 'commits.short_id', 'commits.title', ...diffView.map((field) => `diffs.${field}`)],
  }),
];

/** Before 17.9 GitLab has no such route. If it is the merge request that is missing, the older way says so too. */
async function* rawDiffOf(input: JsonObject, call: Call): AsyncGenerator<string, void> {
  const reply = await unlessMissing(call.gitlab.open(requestFor(rawDiffs, input)));
  if (!reply) return yield* gitDiffOf(await Changes.ofMergeRequest(call, input));
  const decoder = new TextDecoder();
  for await (const chunk of reply.body) yield decoder.decode(chunk, { stream: true });
}

/** At least `length` characters if there are that many. It holds no more, and stops the transfer there. */
async function textAfter(pieces: AsyncIterable<string>, offset: number, length: number): Promise<string> {
  let [text, toSkip] = ['', offset];
  for await (const piece of pieces) {
    text += piece.slice(toSkip);
    toSkip = Math.max(0, toSkip - piece.length);
    if (text.length >= length) break;
  }
  return text;
}
