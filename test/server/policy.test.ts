import { useGitLab, useServer, writes } from '../support/server.js';

const gitlab = useGitLab();
const move = { project_id: 'demo/app', namespace: 'archive' };
const issue = { project_id: 'demo/app', title: 'A title' };
const yes = () => ({ action: 'accept', content: { confirmed: true, title: 't' } });

describe('confirmation on the dynamic surface', () => {
  const server = useServer(gitlab);

  it('never asks, and runs only with confirm', async () => {
    const { text } = await server.call('project.transfer', move, { answer: yes });
    expect(text).toBe(
      'gitlab_execute_action: action "project.transfer" is destructive. Re-send with confirm=true only after the user explicitly approves this operation.',
    );
    await server.callTool('gitlab_execute_action', { action: 'project.transfer', params: move, confirm: 'false' });
    expect(writes(gitlab)).toEqual([]);
    expect((await server.call('project.transfer', move, { confirm: true })).data.path_with_namespace).toBe(
      'archive/app',
    );
  });
});

describe.each([
  { surface: 'meta', era: '2025', name: 'gitlab_project/transfer' },
  { surface: 'individual', era: '2026', name: 'gitlab_project_transfer' },
] as const)('confirmation on the $surface surface', ({ surface, era, name }) => {
  const server = useServer(gitlab, { surface, era });
  const mute = useServer(gitlab, { surface, era, forms: false });

  it('asks, and runs on a yes', async () => {
    const asked = [];
    const { isError } = await server.call('project.transfer', move, {
      answer: ({ message }) => (asked.push(message), yes()),
    });
    expect([isError, asked]).toEqual([false, [`Confirm ${name}? This action may be irreversible.`]]);
  });

  it.each([
    { action: 'decline' },
    { action: 'cancel' },
    { action: 'accept', content: { confirmed: false } },
    { action: 'accept', content: {} },
  ])('does nothing on %j', async (answer) => {
    const { isError } = await server.call('project.transfer', move, { answer: () => answer });
    expect([isError, writes(gitlab)]).toEqual([true, []]);
  });

  it('refuses a client that cannot be asked, unless it sends confirm', async () => {
    expect((await mute.call('project.transfer', move)).text).toContain('is destructive');
    expect((await mute.call('project.transfer', move, { confirm: true })).isError).toBe(false);
    expect(writes(gitlab)).toHaveLength(1);
  });

  it('names the plain action when a wizard cannot ask', async () => {
    const { text, frames } = await mute.call('interactive.issue_create', { project_id: 1 });
    expect(text).toMatch(
      /^Tool "gitlab_interactive_issue_create" requires the MCP elicitation capability\..* issue\.create\.$/,
    );
    expect(frames).toEqual([]);
  });
});

describe('yolo mode', () => {
  const server = useServer(gitlab, { env: { GITLAB_MCP_YOLO_MODE: 'yes' } });

  it('skips confirmation', async () => {
    expect((await server.call('project.transfer', move)).isError).toBe(false);
  });
});

describe.each(['dynamic', 'meta', 'individual'] as const)('narrowing the %s surface', (surface) => {
  const readOnly = useServer(gitlab, { surface, args: ['--read-only', '--safe-mode'] });
  const safe = useServer(gitlab, { surface, args: ['--safe-mode'] });
  const excluding = useServer(gitlab, {
    surface,
    args: ['--exclude-tools=issue.create, gitlab_branch', '--exclude-tools=gitlab_job_wait'],
  });

  it('read-only lists only reads, and refuses a write or a wizard that a client accepts by itself', async () => {
    const { tools } = await readOnly.client.listTools();
    expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
    expect((await readOnly.call('issue.create', issue)).text).toContain('read-only');
    expect((await readOnly.call('interactive.issue_create', { project_id: 1 }, { answer: yes })).text).toContain(
      'read-only',
    );
    expect((await readOnly.call('branch.list', { project_id: 1 })).isError).toBe(false);
    expect(writes(gitlab)).toEqual([]);
  });

  it('safe mode answers a write with a preview', async () => {
    expect((await safe.call('issue.create', issue)).data).toMatchObject({
      status: 'preview',
      action: 'issue.create',
      params: issue,
    });
    expect(writes(gitlab)).toEqual([]);
  });

  it('exclusions hide and refuse an action, and the wizard that ends in it', async () => {
    for (const id of ['issue.create', 'interactive.issue_create', 'branch.list', 'job.wait']) {
      expect((await excluding.call(id, { project_id: 1 })).text).toContain('is excluded');
    }
    const offered =
      surface === 'dynamic'
        ? (
            await excluding.callTool('gitlab_find_action', { query: 'list branches, create issue wizard', limit: 50 })
          ).data.results.map(({ id }) => id)
        : (await excluding.client.listTools()).tools.map(({ name }) => name);
    expect(offered.length).toBeGreaterThan(0);
    expect(offered.filter((name) => /^(gitlab_)?(branch|interactive.issue_create|issue.create$)/.test(name))).toEqual(
      [],
    );
  });
});
