// "Did you mean" never offers a write for a read, or a name's opposite.
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();

const hintOf = (call) => call.then(({ text }) => text, String).then((text) => /Did you mean "(.+?)"/.exec(text)?.[1]);

describe.each(['dynamic', 'meta', 'individual'])('on the %s surface', (toolSurface) => {
  const server = useEmbedded(gitlab, { toolSurface });

  test.each([
    'merge_request.approval_state',
    'merge_request.approvals',
    'merge_request.approval',
    'merge_request.merged',
    'project.stars',
    'issue.subscribed',
    'issue.time_estimate_get',
    'repository.commit_status_get',
    'issue.unmove',
  ])('%s gets no guess', async (id) => expect(await hintOf(server.call(id))).toBeUndefined());

  test.each([
    ['branch.lsit', 'list'],
    ['branch.creat', 'create'],
    ['branch.delte', 'delete'],
    ['issue.list_note', 'note_list'],
  ])('%s is a slip for %s', async (id, name) => expect(await hintOf(server.call(id))).toMatch(new RegExp(`${name}$`)));
});

describe('a parameter', () => {
  const server = useEmbedded(gitlab);
  const hintFor = (id, name) => hintOf(server.call(id, { project_id: 1, [name]: 'x' }));

  test.each([
    ['issue.list', 'not_author_username'],
    ['issue.list', 'not[milestone]'],
    ['issue.list', 'exclude_labels'],
    ['issue.list', 'unconfidential'],
    ['issue.create', 'remove_labels'],
  ])('of %s called %s gets no guess with another meaning', async (id, name) => {
    expect((await hintFor(id, name)) ?? 'none').toMatch(/^(none$|not_)/);
  });

  test.each([
    ['issue.list', 'author_usernam', 'author_username'],
    ['issue.list', 'createdAfter', 'created_after'],
    ['issue.list', 'created_aftr', 'created_after'],
    ['merge_request.get', 'merge_request_id', 'merge_request_iid'],
  ])('of %s called %s is a slip for %s', async (id, name, meant) => expect(await hintFor(id, name)).toBe(meant));
});
