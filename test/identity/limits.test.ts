import fc from 'fast-check';
import { LocalUsage } from '../../src/adapters/cluster/local-usage.js';
import { resolveConfig } from '../../src/config/config.js';
import { connect, httpWire, useGitLab, useServer } from '../support/server.js';

const gitlab = useGitLab();
const project = { project_id: 'demo/app' };

describe('over HTTP', () => {
  // At this rate no token comes back while the tests run.
  const args = ['--rate-limit-rps=0.001', '--rate-limit-burst=3', '--max-running-calls=1'];
  const server = useServer(gitlab, { transport: 'http', args });
  const newCaller = (token: string) => {
    gitlab.state.tokens.push({ id: 9, token, user_id: 1, scopes: ['api'] });
    return connect(httpWire(server.url, token));
  };

  it('refuses a call past the burst, says when to retry, and serves other callers', async () => {
    const [greedy, other] = [await newCaller('greedy'), await newCaller('other')];
    for (let call = 0; call < 3; call++) expect((await greedy.call('branch.list', project)).isError).toBe(false);
    const refused = await greedy.call('branch.list', project);
    expect(refused).toMatchObject({ isError: true, text: expect.stringMatching(/Rate limit.*Retry in \d{3,4} s/) });
    expect(gitlab.requests).toHaveLength(3);
    expect((await other.call('branch.list', project)).isError).toBe(false);
  });

  it('caps running calls, and frees the place of one that is cancelled or fails', async () => {
    const [busy, other] = [await newCaller('busy'), await newCaller('idle')];
    const held = gitlab.hold('GET', '/projects/:id/repository/branches');
    const cancel = new AbortController();
    const first = busy.call('branch.list', project, { signal: cancel.signal });
    await held.arrived;
    expect((await busy.call('branch.list', project)).text).toMatch(/Too many running calls.* 1 at once/);
    expect((await other.call('branch.list', project)).isError).toBe(false);
    cancel.abort();
    await expect(first).rejects.toThrow();
    await held.aborted;
    expect((await busy.call('branch.list', { project_id: 'no/such' })).text).toMatch(/404/);
    expect((await busy.call('branch.list', project)).isError).toBe(false);
  });

  it("does not count a call's own steps", async () => {
    const answer = () => ({ action: 'accept', content: { title: 'One call', confirmed: true } });
    const { data } = await (await newCaller('wizard')).call('interactive.issue_create', project, { answer });
    expect(data.title).toBe('One call');
  });
});

describe('the defaults', () => {
  const server = useServer(gitlab, { transport: 'http' });

  it('let an agent start 300 calls at once', async () => {
    const calls = Array.from({ length: 300 }, () => server.call('branch.list', { ...project, per_page: 1 }));
    expect((await Promise.all(calls)).filter(({ isError }) => isError)).toEqual([]);
  });

  it('are off on stdio, unless they are set', () => {
    expect(resolveConfig({})).toMatchObject({ rateLimitRps: 0, maxRunningCalls: 0 });
    expect(resolveConfig({ rateLimitRps: '5' })).toMatchObject({ rateLimitRps: 5 });
    expect(resolveConfig({ http: true })).toMatchObject({ rateLimitRps: 100, maxRunningCalls: 1000 });
  });
});

describe('the bucket', () => {
  const usageAt = (time: { now: number }) => new LocalUsage({ now: () => time.now, after: () => () => {} });

  it('never admits more than the burst and the rate allow, and admits a call that waits as long as it was told', () => {
    const limits = fc.record({ perSecond: fc.integer({ min: 1, max: 50 }), burst: fc.integer({ min: 1, max: 5 }) });
    const steps = fc.array(fc.record({ gap: fc.nat(40), obeys: fc.boolean() }), { maxLength: 60, size: 'max' });
    const property = fc.property(limits, steps, ({ perSecond, burst }, calls) => {
      const time = { now: 0 };
      const usage = usageAt(time);
      const admit = () => usage.admit('caller', { perSecond, burst, running: 0 });
      let admitted = 0;
      for (const { gap, obeys } of calls) {
        time.now += gap;
        const admission = admit();
        if (admission.over === 'rate' && obeys) {
          time.now += Math.floor(admission.retryAfterMs) + 2;
          expect(admit().over).toBeUndefined();
        }
        if (!admission.over || obeys) admitted++;
        expect(admitted).toBeLessThanOrEqual(burst + (time.now * perSecond) / 1000 + 1e-6);
      }
    });
    fc.assert(property, { seed: 4 });
  });

  it('has no rate at 0 a second', () => {
    const usage = usageAt({ now: 0 });
    const admit = () => usage.admit('caller', { perSecond: 0, burst: 1, running: 3 }).over;
    expect([admit(), admit(), admit(), admit()]).toEqual([undefined, undefined, undefined, 'running']);
  });

  it('forgets the quietest caller, not the busiest, among very many', () => {
    const usage = usageAt({ now: 0 });
    const admit = (id: string) => {
      const admission = usage.admit(id, { perSecond: 1, burst: 1, running: 0 });
      if (!admission.over) admission.release();
      return admission.over;
    };
    admit('quiet');
    for (let caller = 0; caller < 60_000; caller++) admit(caller % 1000 ? `caller-${caller}` : 'busy');
    expect([admit('quiet'), admit('busy'), usage.running.size]).toEqual([undefined, 'rate', 0]);
  });
});
