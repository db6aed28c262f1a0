import { unconfirmed } from '../support/unconfirmed.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const LONG = Array.from({ length: 200 }, (_, line) => `echo "step ${line} of the deployment"\n`).join('');
const snippet = { id: 8, title: 'Deploy', visibility: 'internal', files: [{ path: 'a.sh' }, { path: 'b.sh' }] };

describe.each([
  ['snippet.', {}, '/snippets'],
  ['snippet.project_', { project_id: 'demo/app' }, '/projects/demo%2Fapp/snippets'],
])('%s*', (prefix, owner, SNIPPETS) => {
  const one = { ...owner, snippet_id: 8 };
  beforeEach(() => {
    gitlab.on('*', `${SNIPPETS}/8`, { json: snippet });
    gitlab.on('GET', `${SNIPPETS}/8/raw`, { text: LONG });
    gitlab.on('GET', `${SNIPPETS}/8/files/HEAD/b.sh/raw`, { text: LONG });
    gitlab.on('POST', SNIPPETS, ({ body }) => ({ status: 201, json: { id: 9, ...(body as object) } }));
  });

  test('a new one is private unless the user agrees to more', async () => {
    const fresh = { ...owner, title: 'Deploy', content: 'echo' };
    expect((await unconfirmed(server, `${prefix}create`, { ...fresh, visibility: 'public' })).asked).toContain(
      'everyone',
    );
    await server.call(`${prefix}create`, fresh);
    expect(writes(gitlab).map(({ body }) => body)).toEqual([
      { title: 'Deploy', content: 'echo', file_name: 'snippet.txt', visibility: 'private' },
    ]);
  });

  test('the first file does not pass for the whole snippet', async () => {
    const { data, text } = await server.call(`${prefix}content`, one);
    expect(data).toMatchObject({ file_name: 'a.sh', content: LONG });
    expect(text).toContain(`${prefix}file_content reads the others: "b.sh"`);
    expect((await server.call(`${prefix}file_content`, { ...one, file_name: 'b.sh' })).data.content).toBe(LONG);
  });

  test.each([
    [{ visibility: 'public' }, 'visible to everyone'],
    [{ content: 'echo' }, 'shrink the snippet'],
    [{ files: [{ action: 'update', file_path: 'b.sh', content: 'echo' }] }, 'shrink "b.sh"'],
    [{ files: [{ action: 'move', previous_path: 'b.sh', file_path: 'c.sh', content: 'echo' }] }, 'shrink "b.sh"'],
    [{ files: [{ action: 'delete', file_path: 'b.sh' }] }, 'delete the file "b.sh"'],
  ])('an update asks before %j', async (change, danger) => {
    const { asked } = await unconfirmed(server, `${prefix}update`, { ...one, ...change });
    expect([asked, writes(gitlab)]).toEqual([expect.stringContaining(danger), []]);
  });

  test('an ordinary edit does not ask', async () => {
    const files = [{ action: 'update', file_path: 'b.sh', content: `${LONG}exit\n` }];
    for (const visibility of ['private', 'internal'])
      await unconfirmed(server, `${prefix}update`, { ...one, visibility, files });
    expect(writes(gitlab)).toHaveLength(2);
  });

  test('a change to a file says what it lacks', async () => {
    const { text } = await server.call(`${prefix}update`, { ...one, files: [{ action: 'move', file_path: 'c.sh' }] });
    expect(text).toContain('files[0] needs previous_path');
  });
});

test('a comment goes as written, since GitLab runs no quick actions on snippets', async () => {
  gitlab.on('POST', '*', { status: 201, json: { id: 1 } });
  for (const id of ['snippet.note_create', 'snippet.discussion_create'])
    await server.call(id, { project_id: 'demo/app', snippet_id: 8, body: '/close' });
  expect(writes(gitlab).map(({ body }) => body)).toEqual([{ body: '/close' }, { body: '/close' }]);
});
