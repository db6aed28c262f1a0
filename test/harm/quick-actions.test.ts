import { UseGuards } from '@nestjs/common';
import { Test } from '@nestjs/testing';
import { GitLabMcpModule, ProtectActions } from 'nestjs-gitlab-mcp';
import { callAction } from 'nestjs-gitlab-mcp/testing';
import { KNOWN_COMMANDS, effectsOf } from '../../src/core/policy/quick-actions/commands.js';
import { actions } from '../support/actions.js';
import { startInProcess, useInProcess } from '../support/in-process.js';
import { useGitLab, writes } from '../support/server.js';
import { codeBlocksIn, runByComrak, runByRegex } from './gitlab-extractors.js';

const gitlab = useGitLab();
const server = useInProcess(gitlab);

const issue = { project_id: 1, issue_iid: 1 };
const mergeRequest = { project_id: 2, merge_request_iid: 1 };
const thread = { discussion_id: 'abc', note_id: 5 };
const sent = (name) => writes(gitlab).map(({ body }) => body[name]);

beforeEach(() => gitlab.on('POST', '*/notes', { status: 201, json: { id: 5 } }));

it.each(['Term\n: meaning\n  ```\n/merge', '- step\n<br>\n```\nlog\n\n/merge\n\n```'])(
  'keeps the command in the note %j as text',
  async (body) => {
    const { text } = await server.call('mr_review.note_create', { ...mergeRequest, body });
    expect(sent('body')).toEqual([body.replace('/merge', '`/merge`')]);
    expect(text).toContain('Kept as text, not run: /merge.');
  },
);

it('says so when it indents a code block', async () => {
  const { text } = await server.call('issue.note_create', { ...issue, body: '~~~\n/close\n~~~' });
  expect([sent('body'), text]).toEqual([[' ~~~\n /close\n ~~~'], expect.stringContaining('indented')]);
});

it.each([
  ['', '/merge', false],
  ['', '```\n/merge', true],
  ['a stray `', 'b `\n/merge', true],
  ['```\n/close\n```', '>>>\n/merge\n```\n```', true],
])('runs no command in the comment %j with the suggestion %j', async (note, suggestion, isIndented) => {
  await server.call('mr_review.draft_note_create', { ...mergeRequest, file: 'README.md', line: 3, note, suggestion });
  const [text] = sent('note');
  expect([...runByComrak(text), ...runByRegex(text)]).toEqual([]);
  expect(codeBlocksIn(text)).toContainEqual({ info: 'suggestion:-0+0', code: `${suggestion}\n` });
  expect(text.includes('\n /merge')).toBe(isIndented);
});

describe.each([
  ['issue.update', issue, 'description', '/projects/1/issues/1'],
  ['merge_request.update', mergeRequest, 'description', '/projects/2/merge_requests/1'],
  ['issue.note_update', { ...issue, note_id: 5 }, 'body', '/projects/1/issues/1/notes/5'],
  ['mr_review.note_update', { ...mergeRequest, note_id: 5 }, 'body', '/projects/2/merge_requests/1/notes/5'],
  ['issue.discussion_update_note', { ...issue, ...thread }, 'body', '/projects/1/issues/1/discussions/abc/notes/5'],
  [
    'mr_review.draft_note_update',
    { ...mergeRequest, note_id: 5 },
    'note',
    '/projects/2/merge_requests/1/draft_notes/5',
  ],
])('%s', (id, params, name, path) => {
  beforeEach(() => gitlab.on('*', path, { json: { id: 5, [name]: '- [ ] Fix\n\n/login returns 500' } }));
  const update = (text) => server.call(id, { ...params, [name]: text });

  it('leaves a stored line as it is', async () => {
    const { text } = await update('- [x] Fix\n\n/login returns 500');
    expect(sent(name)).toEqual(['- [x] Fix\n\n/login returns 500']);
    expect(text).not.toContain('Kept as text');
  });

  it('keeps a new line as text', async () => {
    await update('/login returns 500\n/close');
    expect(sent(name)).toEqual(['/login returns 500\n`/close`']);
  });

  it('reads the stored text only for a text with such a line', async () => {
    await update('- [x] Fix /login');
    const plain = gitlab.requests.length;
    await update('/login');
    // A description is read anyway, for what would be lost, and that read is shared.
    expect(gitlab.requests).toHaveLength(2 * plain + (name === 'description' ? 0 : 1));
  });

  it('changes nothing if it cannot read what is stored', async () => {
    gitlab.on('GET', path, { status: 403 });
    expect([(await update('/login returns 500')).isError, writes(gitlab)]).toEqual([true, []]);
  });
});

describe.each([43_000, 125_000])('a text of %i quoted lines', (count) => {
  const body = `/close\n${`${'>'.repeat(31)}\n`.repeat(count)}`;

  it.each([
    ['issue.note_create', { ...issue, body }],
    ['issue.update', { ...issue, description: body, quick_actions: true }],
    ['mr_review.submit', { ...mergeRequest, head_sha: 'abcdef0', summary: body }],
    ['mr_review.submit', { ...mergeRequest, head_sha: 'abcdef0', comments: [{ file: 'README.md', line: 3, body }] }],
  ])('is refused by %s before any work', async (id, params) => {
    const { text } = await server.call(id, params);
    expect([text, gitlab.requests]).toEqual([expect.stringContaining("GitLab's limit is 1048576"), []]);
  });
});

describe('with actions excluded', () => {
  let strict;
  const excludeTools = 'merge_request.approve,issue.update,merge_request.spent_time_add,tag,gitlab_branch_create';
  beforeAll(async () => void (strict = await startInProcess(gitlab, { excludeTools })));
  afterAll(() => strict.close());
  const run = (id, params, by = strict) => by.call(id, { ...params, quick_actions: true }, { confirm: true });

  it.each([
    ['mr_review.note_create', { ...mergeRequest, body: 'Fine\n/approve' }, 'merge_request.approve'],
    ['mr_review.note_create', { ...mergeRequest, body: '\r/APP\rROVE' }, 'merge_request.approve'],
    ['mr_review.discussion_create', { ...mergeRequest, body: '/submit_review approve' }, 'merge_request.approve'],
    ['mr_review.draft_note_create', { ...mergeRequest, note: '/approve' }, 'merge_request.approve'],
    ['merge_request.update', { ...mergeRequest, description: '/spend_time 1h' }, 'merge_request.spent_time_add'],
    ['issue.note_create', { ...issue, body: '/loc\u212a' }, 'issue.update'],
    ['issue.note_create', { ...issue, body: '/create_merge_request' }, 'branch.create'],
    ['repository.commit_comment_create', { project_id: 1, sha: 'main', note: '/tag v9' }, 'tag.create'],
  ])('%s is refused for %j', async (id, params, excluded) => {
    expect([(await run(id, params)).text, writes(gitlab)]).toEqual([
      expect.stringContaining(`${excluded} is excluded`),
      [],
    ]);
  });

  it('runs a command whose action is on', async () => {
    await run('mr_review.note_create', { ...mergeRequest, body: '/close' });
    expect(sent('body')).toEqual(['/close']);
  });

  it('runs an unknown command only where nothing is excluded', async () => {
    const other = await startInProcess(gitlab, { excludeTools: 'wiki' });
    const { text } = await run('issue.note_create', { ...issue, body: '/new_command' }, other);
    await other.close();
    expect([text, writes(gitlab)]).toEqual([expect.stringContaining('/new_command'), []]);
    await run('issue.note_create', { ...issue, body: '/new_command' }, server);
    expect(sent('body')).toEqual(['/new_command']);
  });
});

it("holds a command to the application's guard on the action with its effect", async () => {
  @ProtectActions('merge_request.approve')
  @UseGuards({ canActivate: () => false })
  class NoApprovals {}
  const imports = [GitLabMcpModule.forRoot({ gitlabUrl: gitlab.url, logLevel: 'error' })];
  const app = await (await Test.createTestingModule({ imports, providers: [NoApprovals] }).compile()).init();
  for (const body of ['/approve', '/new_command', '/close']) {
    const params = { ...mergeRequest, body, quick_actions: true };
    await callAction(app, 'mr_review.note_create', params, { token: gitlab.token, confirm: true });
  }
  await app.close();
  expect(sent('body')).toEqual(['/close']);
});

it('names only actions that exist as the effects of commands', () => {
  const ids = actions.map(({ id }) => id);
  expect(KNOWN_COMMANDS.flatMap((command) => effectsOf(command)).filter((id) => !ids.includes(id))).toEqual([]);
});

it('declares as Markdown each text that it writes to a note, a draft, an issue or a merge request', () => {
  const runsCommands = /^(POST|PUT) .*\/(notes|draft_notes|discussions|comments|issues|merge_requests)(\/:\w+)?$/;
  const texts = actions
    // Notes::QuickActionsService does not support snippets.
    .filter(({ domain, rest }) => domain !== 'snippet' && runsCommands.test(rest?.route ?? ''))
    .flatMap(({ id, params }) => ['body', 'note', 'description'].map((name) => [id, params[name]?.spec]))
    .filter(([, spec]) => spec);
  expect(texts.length).toBeGreaterThan(15);
  expect(texts.filter(([, spec]) => !spec.runsQuickActions)).toEqual([]);
});
