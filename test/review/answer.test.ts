// The replies follow lib/api/suggestions.rb, lib/api/discussions.rb and the /request_changes quick action.
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';
import { head_sha, mergeRequestIn, MR, mr, notesIn, reviewIn } from './setup.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);
const confined = useEmbedded(gitlab, { allowedProjects: ['platform/tools/cli'] });
const noResolving = useEmbedded(gitlab, { excludeTools: ['mr_review.discussion_resolve'] });

const thread = (id: string, note: object = {}) => ({
  id,
  notes: [{ id: 1, body: `About ${id}`, resolvable: true, resolved: false, ...note }] as any[],
});
const setThreads = (threads: object[]) => void (reviewIn(gitlab).discussions = threads as any);

describe('threads', () => {
  let threads: ReturnType<typeof thread>[];
  beforeEach(() => {
    const kindOf = (n: number) => (n % 40 === 0 ? {} : n % 2 ? { resolved: true } : { resolvable: false });
    setThreads((threads = Array.from({ length: 230 }, (_, n) => thread(`t${n}`, kindOf(n)))));
    const at = (path: string) => threads.find(({ id }) => path.split('/').includes(id))!;
    gitlab.on('POST', `${MR}/discussions/:thread/notes`, ({ path, body }) => {
      at(path).notes.push({ id: 2, resolvable: true, resolved: false, ...(body as object) });
      return { status: 201, json: at(path).notes.at(-1) };
    });
    gitlab.on('PUT', `${MR}/discussions/:thread`, ({ path, body }) => {
      for (const note of at(path).notes) Object.assign(note, body);
      return { json: at(path) };
    });
  });
  const unresolved = () => server.call('mr_review.discussion_list', { ...mr, unresolved: true });
  const reply = { ...mr, discussion_id: 't0', body: 'Done.', resolve: true };

  test('six open ones among three pages are answered and resolved in two calls', async () => {
    const open = (await unresolved()).data.discussions;
    expect(open.map(({ id }) => id)).toEqual(['t0', 't40', 't80', 't120', 't160', 't200']);
    const { data } = await server.call('batch.run', {
      action: 'mr_review.discussion_reply',
      params: { ...mr, resolve: true },
      each: open.map(({ id }) => ({ discussion_id: id, body: `Fixed ${id}.` })),
    });
    expect(data.succeeded).toBe(6);
    expect(threads.flatMap(({ notes }) => notes.slice(1))).toMatchObject(
      open.map(({ id }) => ({ body: `Fixed ${id}.`, resolved: true })),
    );
    expect((await unresolved()).text).toBe('No discussions found.');
  });

  test('a reply whose thread cannot be resolved says that it stands', async () => {
    gitlab.on('PUT', `${MR}/discussions/:thread`, { status: 403, json: { message: '403 Forbidden' } });
    const { isError, text } = await server.call('mr_review.discussion_reply', reply);
    expect([isError, text]).toEqual([true, expect.stringMatching(/^The reply is posted.*\n.*403/)]);
  });

  test('with resolving excluded, only a reply that resolves is refused', async () => {
    expect((await noResolving.call('mr_review.discussion_reply', reply)).isError).toBe(true);
    expect(writes(gitlab)).toEqual([]);
    expect((await noResolving.call('mr_review.discussion_reply', { ...reply, resolve: false })).isError).toBe(false);
    expect(writes(gitlab)).toHaveLength(1);
  });
});

describe('suggestions', () => {
  const suggesting = (id: number, state: object = {}, note: object = {}) =>
    thread(`t${id}`, {
      position: { new_path: 'src/retry.ts', new_line: id },
      suggestions: [{ id, from_line: id, to_line: id, appliable: true, applied: false, ...state }],
      ...note,
    });
  beforeEach(() => {
    setThreads([
      suggesting(1),
      suggesting(2),
      suggesting(3, { appliable: false }),
      suggesting(4, { appliable: false, applied: true }),
      suggesting(5, {}, { resolved: true }),
    ]);
    gitlab.on('PUT', '/suggestions/batch_apply', ({ body }) =>
      (body as any).ids.includes(3)
        ? { status: 400, json: { message: "Can't apply as this line was changed in a more recent version." } }
        : { json: (body as any).ids.map((id) => ({ id })) },
    );
  });
  const apply = (params: object, on = server) => on.call('mr_review.suggestion_apply', { ...mr, ...params });
  const sent = () => writes(gitlab).map(({ body }) => body);

  test('their ids show wherever threads do', async () => {
    const { data } = await server.call('mr_review.discussion_list', mr);
    expect(data.discussions[0].notes[0].suggestions).toEqual([{ id: 1, appliable: true, applied: false }]);
    const context = await server.call('merge_request.review_context', mr);
    expect(context.data.threads.map(({ suggestion_ids }) => suggestion_ids)).toEqual([[1], [2], undefined, undefined]);
    expect(context.text).toMatch(/suggestion_ids/);
  });

  test('all that are open go into one commit, and the others are named', async () => {
    const { data } = await apply({ all: true, commit_message: 'Take the advice' });
    expect(sent()).toEqual([{ ids: [1, 2], commit_message: 'Take the advice' }]);
    expect(data.applied[1]).toEqual({ id: 2, file: 'src/retry.ts', line: 2, discussion_id: 't2' });
    expect(data).toMatchObject({ already_applied: [4], not_appliable: [3] });
  });

  test('a repeated id and an applied one, which GitLab refuses, are not sent', async () => {
    await apply({ suggestion_ids: [5, 5, 4] });
    expect((await apply({ suggestion_ids: [4] })).data).toEqual({ applied: [], already_applied: [4] });
    expect(sent()).toEqual([{ ids: [5] }]);
  });

  test("an outdated one gets GitLab's reason", async () => {
    expect((await apply({ suggestion_ids: [1, 3] })).text).toContain('this line was changed');
  });

  test("another merge request's id applies nothing", async () => {
    expect((await apply({ suggestion_ids: [1, 99] })).text).toContain('no suggestion 99');
    expect(sent()).toEqual([]);
  });

  test('--allowed-projects covers the fork that the commit would go to', async () => {
    expect((await apply({ all: true }, confined)).isError).toBe(false);
    mergeRequestIn(gitlab).source_project_id = gitlab.state.projects[0].id;
    expect((await apply({ all: true }, confined)).text).toContain('is outside');
    expect(sent()).toHaveLength(1);
  });
});

describe('requesting changes', () => {
  let reviewer: { user: { id: number }; state: string };
  const ran = { status: 202, json: { commands_changes: {}, summary: [] } };
  beforeEach(() => {
    reviewer = { user: { id: 1 }, state: 'unreviewed' };
    gitlab.on('GET', `${MR}/reviewers`, () => ({ json: [reviewer] }));
    gitlab.on('POST', `${MR}/notes`, ({ body }) => {
      if ((body as any).body !== '/request_changes') return undefined;
      reviewer.state = 'requested_changes';
      return ran;
    });
  });
  const review = { ...mr, head_sha, summary: 'Not yet.', request_changes: true };

  test('a review ends in it, once', async () => {
    const { data, frames } = await server.call('mr_review.submit', review);
    expect([data.requested_changes, reviewer.state]).toEqual([true, 'requested_changes']);
    expect(frames.at(-1)).toEqual({ progress: 4, total: 4, message: 'Requested changes' });
    await server.call('mr_review.submit', review);
    expect(notesIn(gitlab).map(({ body }) => body)).toEqual(['Not yet.']);
    expect(writes(gitlab)).toHaveLength(2);
  });

  test('nothing is written for one who is no reviewer, or who also approves', async () => {
    expect((await server.call('mr_review.submit', { ...review, approve: true })).isError).toBe(true);
    reviewer.user.id = 2;
    expect((await server.call('mr_review.submit', review)).text).toContain('Only a reviewer');
    expect(writes(gitlab)).toEqual([]);
  });

  test('a command that GitLab accepts and does not carry out is an error', async () => {
    gitlab.on('POST', `${MR}/notes`, ran);
    expect((await server.call('mr_review.request_changes', mr)).text).toContain('did not record');
  });
});
