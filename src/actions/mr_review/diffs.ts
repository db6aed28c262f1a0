import {
  defineAction,
  fields,
  fitText,
  flag,
  inMergeRequest,
  integer,
  MAX_RESULT_BYTES,
  requestFor,
  rest,
} from '../../core/action/index.js';
import { noteWithheld } from '../diff/withheld.js';
import { mergeRequest } from '../families/parents.js';
import { diffView } from '../entities/diff.js';

const withheld = noteWithheld('Try merge_request.review_context with files, or read the file.');
const versionView = fields('id head_commit_sha base_commit_sha start_commit_sha real_size created_at');
const unidiff = flag('Add file headers');

const rawDiffs = {
  kind: 'read',
  route: `GET ${mergeRequest.path}/raw_diffs`,
  params: { ...inMergeRequest, offset: integer('Characters to skip', { minimum: 0 }).notSent() },
} as const;
const RAW_BYTES = MAX_RESULT_BYTES - 1000;

export default [
  rest({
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
  }),
  defineAction({
    id: 'mr_review.raw_diffs',
    tool: 'gitlab_mr_raw_diffs',
    description: "Get a merge request's whole diff as plain text, as git prints it.",
    keywords: 'patch unified',
    ...rawDiffs,
    rest: { route: rawDiffs.route },
    async run(input, call) {
      const { body } = await call.gitlab.open(requestFor(rawDiffs, input));
      const { offset = 0 } = input;
      const text = await textAfter(body, offset, RAW_BYTES);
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

/** At least `length` characters if there are that many. It holds no more, and stops the transfer there. */
async function textAfter(body: AsyncIterable<Uint8Array>, offset: number, length: number): Promise<string> {
  const decoder = new TextDecoder();
  let [text, toSkip] = ['', offset];
  for await (const chunk of body) {
    const piece = decoder.decode(chunk, { stream: true });
    text += piece.slice(toSkip);
    toSkip = Math.max(0, toSkip - piece.length);
    if (text.length >= length) break;
  }
  return text;
}
