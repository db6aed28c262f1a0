// Commits the changes that reviewers have suggested on a diff.
import {
  ActionError,
  defineAction,
  flag,
  idOrPath,
  inMergeRequest,
  integer,
  list,
  listed,
  requestFor,
  rowsIn,
  text,
} from '../../core/action/index.js';
import { readMergeRequestOnce } from '../diff/changes.js';
import type { Suggestion, Thread } from '../entities/note.js';
import { isOpen, readThreads } from './read-threads.js';

interface PlacedSuggestion extends Suggestion {
  readonly thread: Thread;
  readonly file?: string | null;
}

const params = {
  project_id: inMergeRequest.project_id.notSent(),
  merge_request_iid: inMergeRequest.merge_request_iid.notSent(),
  suggestion_ids: list(integer(), 'From mr_review.discussion_list')
    .reading((ids) => (ids.length > 0 ? [...new Set(ids)] : undefined))
    .sentAs('ids'),
  all: flag('Every one that can be applied, in the unresolved threads')
    .reading((all) => all || undefined)
    .notSent(),
  commit_message: text(),
};

/** The route names no project, so the request declares both: the commit goes to the source, which may be a fork. */
const endpoint = {
  kind: 'write',
  route: 'PUT /suggestions/batch_apply',
  reach: 'owned',
  params: { ...params, source_project_id: idOrPath('project', 'Where the branch is').notSent() },
} as const;

export const applySuggestions = defineAction({
  id: 'mr_review.suggestion_apply',
  tool: 'gitlab_mr_suggestion_apply',
  kind: endpoint.kind,
  reach: endpoint.reach,
  description: "Apply reviewers' suggestions to a merge request's source branch: one or many, in one commit.",
  keywords: 'accept suggested change batch pull request',
  uses: ['merge_request.get', 'mr_review.discussion_list', 'repository.file_update'],
  rest: { route: endpoint.route },
  params,
  exactlyOne: [['suggestion_ids', 'all']],
  async run(input, call) {
    const [{ source_project_id }, threads] = await Promise.all([
      readMergeRequestOnce(call, input),
      readThreads(call, input),
    ]);
    const chosen = choose(threads.flatMap(suggestionsIn), input.suggestion_ids);
    const already = chosen.filter(({ applied }) => applied).map(({ id }) => id);
    // With an id, GitLab is asked even where it will refuse, since only its refusal gives the reason.
    const wanted = chosen.filter(({ applied, appliable }) => !applied && (appliable || !input.all));
    const stale = chosen.filter((each) => !each.applied && !wanted.includes(each)).map(({ id }) => id);

    if (wanted.length > 0) {
      const values = {
        ...input,
        source_project_id: source_project_id ?? undefined,
        suggestion_ids: wanted.map(({ id }) => id),
      };
      rowsIn(await call.gitlab.request(requestFor(endpoint, values)));
      if (wanted.some(({ thread }) => isOpen(thread)))
        call.suggest('Their threads stay open: mr_review.discussion_resolve resolves one.');
    } else if (already.length === 0) {
      const why = `${listed(stale.map(String), 20)} cannot be applied. Pass one in suggestion_ids for GitLab's reason.`;
      throw new ActionError('refused', stale.length > 0 ? why : 'GitLab lists no suggestion in an unresolved thread.');
    }
    return {
      applied: wanted.map(({ id, file, from_line, thread }) => ({
        id,
        file,
        line: from_line,
        discussion_id: thread.id,
      })),
      ...(already.length > 0 && { already_applied: already }),
      ...(stale.length > 0 && { not_appliable: stale }),
    };
  },
});

function suggestionsIn(thread: Thread): PlacedSuggestion[] {
  return (thread.notes ?? []).flatMap(({ suggestions = [], position }) =>
    suggestions.map((suggestion) => ({ ...suggestion, thread, file: position?.new_path })),
  );
}

/** GitLab takes any suggestion of the instance, so a slip in an id would commit to another branch. */
function choose(known: PlacedSuggestion[], ids?: number[]): PlacedSuggestion[] {
  if (!ids) return known.filter(({ thread }) => isOpen(thread));
  const byId = new Map(known.map((each) => [each.id, each]));
  const unknown = ids.filter((id) => !byId.has(id)).map(String);
  if (unknown.length === 0) return ids.map((id) => byId.get(id)!);
  const own = listed([...byId.keys()].map(String), 20) || 'none';
  throw new ActionError(
    'input',
    `This merge request has no suggestion ${listed(unknown, 20)}, so nothing was applied. GitLab lists: ${own}.`,
  );
}
