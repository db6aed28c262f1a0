import { useGitLab, useServer, writes } from '../support/server.js';

const gitlab = useGitLab();

const FIVE_FRAMES = [
  { progress: 0, total: 4, message: 'Collecting issue details...' },
  { progress: 1, total: 4, message: 'Collecting optional fields...' },
  { progress: 2, total: 4, message: 'Confirming issue creation...' },
  { progress: 3, total: 4, message: 'Creating issue...' },
  { progress: 4, total: 4, message: 'Issue created' },
];
const ANSWERS = [
  { title: 'Login fails', description: 'On Safari' },
  { labels: 'bug, ui', confidential: true },
  { confirmed: true },
];
const project = { project_id: 'demo/app' };

/** Accepts each form in turn, except that `instead` answers the one at `index`. */
function answering(index = -1, instead?: (form: any) => any) {
  let asked = 0;
  return (form) => (asked++ === index ? instead!(form) : { action: 'accept', content: ANSWERS[asked - 1] });
}

const cells = (['stdio', 'http'] as const).flatMap((transport) =>
  (['2025', '2026'] as const).flatMap((era) =>
    (['dynamic', 'meta', 'individual'] as const).map((surface) => ({ transport, era, surface })),
  ),
);

describe.each(cells)('the issue wizard on $transport, $era, $surface', (cell) => {
  const server = useServer(gitlab, cell);

  it('sends its five frames and creates the issue', async () => {
    const { frames, data } = await server.call('interactive.issue_create', project, {
      progressToken: 'wiz-1',
      answer: answering(),
    });
    expect(frames).toEqual(FIVE_FRAMES);
    expect(data).toMatchObject({ iid: 1, title: 'Login fails', labels: ['bug', 'ui'] });
    expect(writes(gitlab).map(({ body }) => body)).toEqual([
      { title: 'Login fails', description: 'On Safari', labels: 'bug,ui', confidential: true },
    ]);
  });

  it.each([0, 1, 2])('stops where it is when question %i is cancelled', async (index) => {
    const { frames, isError, text } = await server.call('interactive.issue_create', project, {
      answer: answering(index, () => ({ action: 'cancel' })),
    });
    expect(frames).toEqual(FIVE_FRAMES.slice(0, index + 1));
    expect(isError).toBe(true);
    expect(text).toMatch(/Nothing was created.*issue\.create/);
    expect(writes(gitlab)).toEqual([]);
  });

  it('aborts the create and sends no final frame when the client cancels', async () => {
    const create = gitlab.hold('POST', '/projects/:id/issues');
    const cancel = new AbortController();
    const frames = [];
    const call = server.call('interactive.issue_create', project, {
      answer: answering(),
      signal: cancel.signal,
      onFrame: (frame) => frames.push(frame),
    });
    await create.arrived;
    await server.call('branch.list', project);
    cancel.abort();
    await expect(call).rejects.toThrow();
    await create.aborted;
    await server.call('branch.list', project);
    expect(frames).toEqual(FIVE_FRAMES.slice(0, 4));
    expect(gitlab.state.projects[0].issues).toEqual([]);
  });
});
