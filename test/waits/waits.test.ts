import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { jest } from '@jest/globals';
import { HttpEndpoint } from '../../src/adapters/mcp/http/http-endpoint.js';
import { useInProcess } from '../support/in-process.js';
import { useGitLab, writes } from '../support/server.js';
import { execute, send } from '../support/wire.js';

const gitlab = useGitLab();
const server = useInProcess(gitlab);

const project_id = 'demo/app';
const PIPELINE = '/projects/:id/pipelines/:pipeline';
const run = (id, params, options?) => server.fastForward(server.call(id, { project_id, ...params }, options));
const statuses = (...list) =>
  list.forEach((status) => gitlab.on('GET', PIPELINE, { json: { id: 7, status } }, { times: 1 }));

/** The seconds, since the call began, at which each frame went out. */
async function frameTimes(id, params) {
  const [start, times] = [server.clock.time, []];
  const outcome = await run(id, params, {
    onFrame: () => times.push((server.clock.time - start) / 1000),
    confirm: true,
  });
  return { ...outcome, times, seconds: (server.clock.time - start) / 1000 };
}

describe('waits', () => {
  it.each([
    ['pipeline', 41557],
    ['job', 9001],
  ])('%s.wait counts its polls, with no total', async (subject, id) => {
    const { frames, data } = await run(`${subject}.wait`, { [`${subject}_id`]: id });
    expect(frames).toEqual(
      [1, 2, 3].map((n) => ({ progress: n, message: `Polling ${subject} #${id} (attempt ${n}, status check)...` })),
    );
    expect(data).toMatchObject({
      [subject]: { id, status: 'success' },
      final_status: 'success',
      poll_count: 3,
      waited_for: '4s',
      timed_out: false,
    });
    expect(gitlab.requests).toHaveLength(3);
  });

  it('answers after 50 s by default, with the status and how to go on, token or not', async () => {
    const { data, text, isError, seconds } = await frameTimes('pipeline.wait', { pipeline_id: 41558 });
    expect({ isError, seconds }).toEqual({ isError: false, seconds: 50 });
    expect(data).toMatchObject({ final_status: 'running', timed_out: true, waited_for: '50s' });
    expect(text).toContain('Call pipeline.wait again');
    expect((await run('pipeline.wait', { pipeline_id: 41558 }, { progressToken: null })).data).toEqual(data);
  });

  it('honours 20 minutes, easing from 2 s to 10 s between frames', async () => {
    const { times, seconds } = await frameTimes('pipeline.wait', { pipeline_id: 41558, timeout_seconds: 1200 });
    const gaps = times.slice(1).map((time, index) => Math.round(time - times[index]));
    expect([seconds, gaps[0], Math.max(...gaps), gaps.at(-1)]).toEqual([1200, 2, 10, 10]);
  });

  it('keeps the interval that it is given, and says when one is out of range', async () => {
    expect((await frameTimes('pipeline.wait', { pipeline_id: 41557, interval_seconds: 1 })).times).toEqual([0, 1, 2]);
    const { times, text } = await frameTimes('job.wait', { job_id: 9001, interval_seconds: 90, timeout_seconds: 200 });
    expect(times).toEqual([0, 60, 120]);
    expect(text).toContain('interval_seconds is 1-60; 60 was used.');
  });

  it.each(['manual', 'skipped'])('waits through unknown and early statuses, and settles on %s', async (last) => {
    statuses('created', 'pending', 'brand_new', null, last);
    expect((await run('pipeline.wait', { pipeline_id: 7 })).data).toMatchObject({
      final_status: last,
      poll_count: 5,
      timed_out: false,
    });
  });

  it('fails with a failed pipeline and points to the diagnosis, unless told not to', async () => {
    const { isError, text, data } = await run('pipeline.wait', { pipeline_id: 41559 });
    expect({ isError, data }).toEqual({ isError: true, data: undefined });
    expect(text).toMatch(/^pipelineWait: pipeline #41559 finished with status "failed"\. .*pipeline\.diagnose/);
    const lenient = await run('job.wait', { job_id: 9003, fail_on_error: 'false' });
    expect(lenient.data.final_status).toBe('failed');
    expect(lenient.data.next_steps[0]).toContain('"pipeline_id":41559');
  });

  it('retries failed polls within the deadline, and obeys Retry-After', async () => {
    gitlab.on('GET', PIPELINE, { status: 502, html: '<h1>Bad gateway</h1>' }, { times: 1 });
    gitlab.on('GET', PIPELINE, { reset: true }, { times: 1 });
    gitlab.on('GET', PIPELINE, { status: 429, text: 'Retry later', headers: { 'retry-after': '20' } }, { times: 1 });
    statuses('success');
    const { data, times } = await frameTimes('pipeline.wait', { pipeline_id: 7, interval_seconds: 1 });
    expect(data.final_status).toBe('success');
    expect(times.at(-1) - times.at(-2)).toBe(20);
  });

  it('ends at once when the pipeline does not exist', async () => {
    const { isError, text, frames } = await run('pipeline.wait', { pipeline_id: 404 });
    expect([isError, frames.length]).toEqual([true, 1]);
    expect(text).toContain('404');
  });

  it('holds its deadline when GitLab takes a poll and never answers', async () => {
    const poll = gitlab.hold('GET', PIPELINE);
    const call = server.call('pipeline.wait', { project_id, pipeline_id: 41558, timeout_seconds: 5 });
    await poll.arrived;
    server.clock.tick();
    await poll.aborted;
    expect((await call).data).toMatchObject({ timed_out: true, final_status: 'unknown', waited_for: '5s' });
  });
});

describe('transfers', () => {
  const moveProject = () => frameTimes('project.transfer', { namespace: 'Platform/Tools' });
  const frame = (progress) => ({ progress, message: 'Waiting for GitLab to move the project to Platform/Tools' });

  it('sends no frame and reads nothing back when the move is immediate', async () => {
    const { frames, data } = await moveProject();
    expect(frames).toEqual([]);
    expect(data.path_with_namespace).toBe('platform/tools/app');
    expect(gitlab.requests).toHaveLength(1);
  });

  it('follows a queued move by numeric id', async () => {
    gitlab.state.settings.transfer = 'queued';
    const { frames, times, data } = await moveProject();
    expect({ frames, times }).toEqual({ frames: [frame(1), frame(2)], times: [2, 4] });
    expect(data.namespace.full_path).toBe('platform/tools');
    expect(data).not.toHaveProperty('transfer_queued');
    expect(gitlab.requests.slice(1).map(({ path }) => path)).toEqual(['/projects/1', '/todos', '/projects/1']);
  });

  it('reports a move that fails later', async () => {
    gitlab.state.settings.transfer = 'failed';
    const { isError, text } = await moveProject();
    expect(isError).toBe(true);
    expect(text).toContain('GitLab could not move the project to platform/tools');
  });

  it('ignores an old failure and failed reads, and after 45 s says that the move is unconfirmed', async () => {
    Object.assign(gitlab.state.settings, { transfer: 'queued', transferReads: 1000 });
    gitlab.on('GET', '/projects/1', { status: 404, json: { message: '404 Not Found' } }, { times: 2 });
    gitlab.on('GET', '/todos', {
      json: [{ target: { id: 1 }, body: 'elsewhere', created_at: '2020-01-01T00:00:00Z' }],
    });
    const { data, seconds, frames } = await moveProject();
    expect([seconds, frames.length, writes(gitlab).length]).toEqual([45, 22, 1]);
    expect(data).toMatchObject({ transfer_queued: true, path_with_namespace: 'demo/app' });
  });

  it.each([22, undefined])('moves a group to the parent %s', async (parent_id) => {
    gitlab.state.settings.transfer = 'queued';
    const { frames, data } = await server.fastForward(
      server.call('group.transfer', { group_id: 'platform/tools', parent_id }),
    );
    expect(frames).toEqual([1, 2].map((progress) => ({ progress, message: 'Waiting for GitLab to move the group' })));
    expect(data.full_path).toBe(parent_id ? 'archive/tools' : 'tools');
    expect(writes(gitlab)[0].body).toEqual(parent_id ? { group_id: 22 } : {});
  });
});

describe('time limits', () => {
  const fakeTimers = () =>
    jest.useFakeTimers({ doNotFake: ['nextTick', 'queueMicrotask', 'setImmediate', 'clearImmediate'] });
  afterEach(() => void jest.useRealTimers());

  it('keeps a quiet HTTP call alive with an SSE comment every 15 s, and leaves no timer behind', async () => {
    const endpoint = server.app.get(HttpEndpoint);
    const listener = createServer((request, response) => void endpoint.handle(request, response)).unref();
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    const closed = once(listener, 'request').then(([, response]) => once(response, 'close'));
    const read = gitlab.hold('GET', '/projects/:id/repository/branches');
    fakeTimers();
    const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
    const replying = send(url, gitlab.token, execute(1, 'branch.list', { project_id }));
    await read.arrived;
    jest.advanceTimersByTime(100);
    const reply = await replying;
    jest.advanceTimersByTime(60_000);
    read.release();
    await Promise.all([reply.ended, closed]);
    listener.close();
    expect(reply.lines.filter(Boolean).map((line) => line.split(':')[0])).toEqual(['', '', '', '', 'event', 'data']);
    expect(jest.getTimerCount()).toBe(0);
  });

  it('accepts a form after 3 minutes, and gives up on one after 10 with nothing created', async () => {
    // The SDK keeps a limit of its own, on Node's timers.
    fakeTimers();
    const slowly = ({ requestedSchema }) => {
      server.clock.time += 3 * 60_000;
      jest.advanceTimersByTime(3 * 60_000);
      return {
        action: 'accept',
        content: 'confirmed' in requestedSchema.properties ? { confirmed: true } : { tag_name: 'v1.1.0' },
      };
    };
    expect((await server.call('interactive.release_create', { project_id }, { answer: slowly })).data.tag_name).toBe(
      'v1.1.0',
    );

    const start = server.clock.time;
    const { text } = await run('interactive.issue_create', {}, { answer: () => new Promise(() => {}) });
    expect(server.clock.time - start).toBe(10 * 60_000);
    expect(text).toMatch(/^No answer came.*Nothing was created/);
    expect(writes(gitlab)).toHaveLength(1);
  });

  it('stops any call at the action timeout', async () => {
    const read = gitlab.hold('GET', '/projects/:id/repository/branches');
    const call = server.call('branch.list', { project_id });
    await read.arrived;
    server.clock.tick();
    await read.aborted;
    expect((await call).text).toContain('limit of 1h5m0s (--action-timeout)');
  });
});
