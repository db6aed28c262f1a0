import { FIND_TOOL, runningTools, toolName } from '../../core/action/names.js';
import type { Config } from '../../config/options.js';

// The calls of everyday work, each of which would otherwise cost the model a turn to look up. They are written out,
// since a launch loads no action; a test holds them to the declarations.
const READS = `user.inbox(since?): what needs me
issue.list, merge_request.list(state?, labels?, milestone?, assignee_username?, search?, updated_before?, max_rows?, count_by?, fields?)
issue.context(issue_iid)
merge_request.dashboard(): what blocks each
merge_request.review_context(merge_request_iid): the diff, to review
mr_review.discussion_list(merge_request_iid, unresolved?)
pipeline.diagnose(pipeline_id?, ref?, merge_request_iid?): why CI failed
pipeline.insights(ref?): CI health
pipeline.wait(pipeline_id)
repository.file_get(file_path, ref?, start_line?, end_line?)
release.notes(from?, to?)`;

const WRITES = `issue.create(title, description?, labels?, assignees?)
issue.update(issue_iid, state_event?, add_labels?, remove_labels?, assignees?, milestone?)
issue.note_create(issue_iid, body)
repository.edit(branch, commit_message, edits: [{file_path, old_text, new_text}], start_branch?, merge_request?: {title?})
mr_review.submit(merge_request_iid, head_sha, comments?: [{file, line, body}], summary?)
mr_review.discussion_reply(merge_request_iid, discussion_id, body, resolve?)
release.publish(tag_name, directory_path, ref?, description?)`;

const LINKS = 'A GitLab URL can stand for its project and object.';
const CONFIRMING = 'Send confirm: true only once the user has approved what a refusal names.';

/** What a client's model is told at the start. A team's own selection of actions gets only the team's own words. */
export function instructionsFor(config: Config): string | undefined {
  const { instructions, gitlabUrl, actions, toolSurface, excludeTools } = config;
  if (instructions !== undefined || !gitlabUrl || actions || excludeTools.length > 0) return instructions;
  if (toolSurface === 'dynamic') return withCommonCalls(config);
  return (
    `${LINKS} For many objects, make one call of batch.run. ` +
    `To learn why CI failed, call pipeline.diagnose; to review, merge_request.review_context. ${CONFIRMING}`
  );
}

function withCommonCalls(config: Config): string {
  const { read, execute } = runningTools(config);
  const writing = config.readOnly ? [] : [`With ${execute}:\n${WRITES}`];
  return [
    `Call these actions directly. All but user.inbox and batch.run also take project_id. ${LINKS}`,
    `With ${read}:\n${READS}`,
    ...writing,
    'For many objects: batch.run(action, params, each: [{what differs}]). A batch of reads is a read.',
    `Find other actions and parameters with ${toolName(FIND_TOOL, config)}. ${CONFIRMING}`,
  ].join('\n');
}
