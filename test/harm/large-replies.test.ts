// What GitLab sends, or a list's length, must not stall or exhaust the server either.
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

test('large replies take turns, a cancelled one gives up its turn, and a small one waits for none', async () => {
  const json = { id: 1, description: 'x'.repeat(4_000_000) };
  const [holds, cancel] = [[], new AbortController()];
  for (const id of [1, 2, 3]) gitlab.on('GET', `/projects/${id}`, { json });
  for (const id of [1, 2]) holds.push(gitlab.hold('GET', `/projects/${id}`, { afterBytes: 1_000_000 }));
  const ended = [];
  const read = (project_id, signal?) =>
    server.call('project.get', { project_id }, { signal }).then(
      () => ended.push(project_id),
      () => {},
    );

  const stuck = [read(1, cancel.signal), read(2)];
  await Promise.all(holds.map(({ arrived }) => arrived));
  const smallReads = async () => {
    for (let count = 0; count < 20; count++) expect((await server.call('user.current')).isError).toBe(false);
  };
  await smallReads();
  const waiting = read(3);
  await smallReads();
  expect(ended).toEqual([]);

  cancel.abort();
  await waiting;
  holds[1].release();
  await Promise.all(stuck);
  expect(ended).toEqual([3, 2]);
});

test('rows that each have their own keys give a text of their own size', async () => {
  gitlab.on('GET', '/projects/1/repository/branches', {
    json: Array.from({ length: 1500 }, (_, n) => ({ [`k${n}`]: 1 })),
  });
  const { text } = await server.call('branch.list', { project_id: 1, fields: ['*'] });
  expect([text.includes('k1499'), text.length < 60_000]).toEqual([true, true]);
});

test('a list of more objects than the limit is refused', async () => {
  const variables = Array.from({ length: 3001 }, () => ({ key: 'A', value: 'b' }));
  expect((await server.call('pipeline.create', { project_id: 1, ref: 'main', variables })).text).toContain(
    'the limit is 3000',
  );
});
