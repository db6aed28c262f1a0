// Two people on one server, with the same request ids, progress tokens and even session ids.
import { accept, cancelCall, initialized, post, startCall, textOf } from '../support/by-hand.js';
import { ANSWERS, confirm, startWizard, upToSummary } from '../support/issue-wizard.js';
import { launchHttp } from '../support/process.js';
import { connect, httpWire, useGitLab, useServer, writes } from '../support/server.js';
import { launchBroker, signIn } from '../support/sign-in.js';

const gitlab = useGitLab();

describe.each([
  { mode: 'stateless, with personal tokens', oauth: false, stateless: true },
  { mode: 'stateless, with OAuth', oauth: true, stateless: true },
  { mode: 'with sessions and OAuth', oauth: true, stateless: false },
])('callers, $mode,', ({ oauth, stateless }) => {
  let server, owner, other;
  beforeAll(async () => {
    const args = [`--stateless=${stateless}`];
    server = await (oauth ? launchBroker(gitlab, args) : launchHttp(args, { GITLAB_URL: gitlab.url }));
  });
  afterAll(() => server.stop());

  /** The token that a user's client sends, and the one that GitLab should then see. */
  async function tokensOf(userId: number, personal: string) {
    if (!oauth) return { token: personal, seen: personal };
    gitlab.state.oauth.user_id = userId;
    return { token: (await signIn(server.url)).token, seen: gitlab.state.tokens.at(-1)!.token };
  }
  beforeEach(async () => {
    owner = await initialized({ url: server.url, ...(await tokensOf(1, gitlab.token)) });
    other = { ...owner, ...(await tokensOf(2, gitlab.tokens.otherUser)) };
    if (!stateless) other = await initialized(other);
    gitlab.requests.length = 0;
  });

  it('get their own frames and results, and cancel only their own calls', async () => {
    gitlab.state.projects[0].pipelines[0].statuses = ['success'];
    const polls = [41557, 41558].map((id) => gitlab.hold('GET', `/projects/1/pipelines/${id}`));
    const owners = await startCall(owner, 'pipeline.wait', { project_id: 1, pipeline_id: 41557 }, 'same');
    const others = await startCall(other, 'pipeline.wait', { project_id: 1, pipeline_id: 41558 }, 'same');
    const senders = await Promise.all(polls.map(async ({ arrived }) => (await arrived).headers.authorization));
    expect(senders).toEqual([`Bearer ${owner.seen}`, `Bearer ${other.seen}`]);

    await cancelCall({ ...other, session: owner.session });
    await cancelCall(other);
    await polls[1].aborted;
    polls[0].release();
    expect([(await others()).params.message, await others()]).toEqual([expect.stringContaining('#41558'), undefined]);
    expect((await owners()).params.message).toContain('#41557');
    expect((await owners()).result.structuredContent.pipeline.id).toBe(41557);
  });

  it("cannot answer each other's questions", async () => {
    const next = await startWizard(owner);
    for (const content of ANSWERS) {
      const question = await next();
      await accept(other, question, { title: 'Not mine', confirmed: false });
      await accept(owner, question, content);
    }
    expect((await next()).result.structuredContent.title).toBe(ANSWERS[0].title);
    expect(writes(gitlab).map(({ headers }) => headers.authorization)).toEqual([`Bearer ${owner.seen}`]);
  });

  it("cannot use or spend each other's wizard state", async () => {
    const [mine, theirs] = [owner, other].map(({ url, token }) => ({ url, token }));
    const summary = await upToSummary(mine);
    expect(Object.keys((await confirm(theirs, summary)).inputRequests)).toEqual(['title+description']);
    expect(writes(gitlab)).toEqual([]);
    expect(textOf(await confirm(mine, summary))).toContain(ANSWERS[0].title);
  });

  if (stateless) return;
  it("cannot enter each other's sessions, while the user's next token keeps its own", async () => {
    const statusWith = async (token) => (await post({ ...owner, token }, { id: 1, method: 'ping' })).status;
    expect([await statusWith(other.token), await statusWith((await tokensOf(1, gitlab.token)).token)]).toEqual([
      404, 200,
    ]);
  });
});

describe('callers under --allowed-projects', () => {
  const server = useServer(gitlab, { transport: 'http', args: ['--allowed-projects=demo'] });

  it("learn nothing of a project from each other's look-ups", async () => {
    expect((await server.call('branch.list', { project_id: 2 })).text).toMatch(/is outside/);
    gitlab.on('GET', '/projects/2', { status: 404, json: { message: '404 Project Not Found' } });
    const other = await connect(httpWire(server.url, gitlab.tokens.otherUser));
    expect((await other.call('branch.list', { project_id: 2 })).text).toMatch(/Project Not Found/);
  });
});
