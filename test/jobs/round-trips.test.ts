// Reads that do not depend on each other are under way together, since each wait for a distant GitLab adds up.
import { useDisk } from '../files/setup.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const disk = useDisk();
const gitlab = useGitLab({ demo: true });
const server = useEmbedded(gitlab, { allowedUploadDirs: [disk.at('.')] });

const SHOP = '/projects/:id';
const edits = [{ file_path: 'README.md', old_text: '3000', new_text: '3001' }];

/** No request for one of the paths is answered before all have come. */
async function callWith(paths: string[], action: string, params: object) {
  const held = paths.map((path) => gitlab.hold('GET', SHOP + path));
  const call = server.call(action, { project_id: 'platform/shop', ...params });
  await Promise.race([
    Promise.all(held.map(({ arrived }) => arrived)),
    call.then(({ text }) => Promise.reject(new Error(text))),
  ]);
  for (const { release } of held) release();
  return call;
}

test.each([
  ['issue.context', { issue_iid: 1 }, ['/issues/1', '/issues/1/notes', '/issues/1/links']],
  ['pipeline.diagnose', { pipeline_id: 52007 }, ['/pipelines/52007', '/pipelines/52007/jobs']],
  [
    'merge_request.dashboard',
    {},
    [3, 4, 5, 8, 10].flatMap((iid) => ['', '/reviewers'].map((part) => `/merge_requests/${iid}${part}`)),
  ],
  ['release.notes', {}, ['', '/repository/commits/HEAD', '/repository/tags']],
  ['release.notes', {}, ['/repository/merge_base', '/repository/commits']],
  [
    'repository.edit',
    { branch: 'port', commit_message: 'm', edits, merge_request: {} },
    ['', '/repository/branches/port', '/merge_requests'],
  ],
])('%s with %j reads together %j', async (action, params, paths) =>
  expect((await callWith(paths, action, params)).isError).toBeFalsy(),
);

test('release.publish looks for the tag and for a visible or hidden package together', async () => {
  disk.write('dist/a.txt', 'a');
  const release = { tag_name: 'v3', ref: 'main', directory_path: disk.at('dist') };
  const { data } = await callWith(['/repository/tags/v3', '/packages', '/packages'], 'release.publish', release);
  expect(data.total_files).toBe(2);
});

test('a diagnosis lists the jobs again if the pipeline failed just after they were read', async () => {
  gitlab.on('GET', `${SHOP}/pipelines/52007/jobs`, { json: [] }, { times: 1 });
  const { data } = await server.call('pipeline.diagnose', { project_id: 'platform/shop', pipeline_id: 52007 });
  expect(data.failures).toMatchObject([{ job: 'e2e' }]);
});

test('an issue that is not there is an error, and none of its parts is counted', async () => {
  const { text, frames } = await server.call('issue.context', { project_id: 'platform/shop', issue_iid: 999 });
  expect([text, frames.length]).toEqual([expect.stringContaining('404'), 1]);
});
