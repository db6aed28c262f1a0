import { Changes } from '../diff/changes.js';
import { inline } from '../diff/inline.js';
import { discussionActions } from '../families/discussions.js';
import { commit } from '../families/parents.js';

const onLine = inline((call, input) => Changes.ofCommit(call, input));
const { file, line, side, position } = onLine.params;

export default discussionActions(commit, {
  list: { id: 'repository.commit_discussion_list', tool: 'gitlab_list_commit_discussions' },
  get: { id: 'repository.commit_discussion_get', tool: 'gitlab_get_commit_discussion' },
  create: {
    id: 'repository.commit_discussion_create',
    tool: 'gitlab_create_commit_discussion',
    description: 'Start a discussion thread on a commit, or with file and line on a line of its diff.',
    ...onLine,
    // GitLab takes no range of lines on a commit.
    params: { file, line, side, position },
  },
  reply: {
    id: 'repository.commit_discussion_add_note',
    knownAs: 'commit_discussion_reply',
    tool: 'gitlab_add_commit_discussion_note',
  },
  update: { id: 'repository.commit_discussion_update_note', tool: 'gitlab_update_commit_discussion_note' },
  delete: { id: 'repository.commit_discussion_delete_note', tool: 'gitlab_delete_commit_discussion_note' },
});
