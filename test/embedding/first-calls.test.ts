// Alone in its file, so that no domain is loaded yet.
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

test('under jest, the first calls to several domains can be made at once', async () => {
  const ids = ['issue.list', 'merge_request.list', 'pipeline.list', 'release.list', 'branch.list', 'wiki.list'];
  gitlab.on('GET', '/projects/*', { json: [] });
  const results = await Promise.all(ids.map((id) => server.call(id, { project_id: 'demo/app' })));
  expect([results.map(({ isError }) => isError), server.errors]).toEqual([ids.map(() => false), []]);
});
