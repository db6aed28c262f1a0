// The view in Chromium, through a small host, on the real server and the stand-in.
import type { Browser, Locator } from 'playwright-core';
import { Catalog } from '../../src/core/action/catalog.js';
import { useEmbedded } from '../support/embedded.js';
import { describeWith } from '../support/programs.js';
import { useGitLab, writes } from '../support/server.js';
import { CLI, type Host, launchHostBrowser, type Look, openView, startHost, type View } from './host.js';
import { addPipeline, holdTime, manyJobs } from './scenes.js';

const DEMO = { view: 'pipeline', ...CLI };
const LONGEST_PAUSE = 15;

describeWith(['Chromium'], 'the view', () => {
  const gitlab = useGitLab({ demo: true });
  const server = useEmbedded(gitlab, {}, { views: true });
  let browser: Browser;
  let host: Host;
  let view: View;

  beforeAll(async () => {
    browser = await launchHostBrowser();
    host = await startHost(browser, { reducedMotion: 'reduce' });
  });
  afterAll(() => browser.close());
  afterEach(async () => {
    // The next test resets the stand-in, which a view that still polls would then read.
    await view.bridge('teardownResource', {});
    expect(host.complaints.splice(0)).toEqual([]);
  });

  async function show(args: object, look?: Look, on = server) {
    view = await openView(host, on, look);
    await view.show(args);
  }
  const button = (name: string | RegExp) => view.frame.getByRole('button', { name, exact: true }).first();
  const text = (words: string | RegExp) => view.frame.getByText(words).first();
  const job = (name: string, state: string) =>
    view.frame.getByRole('listitem').filter({ hasText: name }).getByRole('img', { name: state, exact: true });
  const polling = (isOn: boolean) => view.frame.locator(`.pipeline.top[data-live=${isOn}]`);
  const sent = () => writes(gitlab).map(({ path }) => path.replace(/^\/projects\/[^/]+/, ''));
  const focused = () =>
    view.frame.evaluate(() => document.activeElement!.ariaLabel ?? document.activeElement!.textContent);
  const overflows = () => view.frame.evaluate(() => document.documentElement.scrollWidth > innerWidth);

  /** Skips the pauses between polls until it is there. */
  async function until(wanted: Locator) {
    let isOver = false;
    const appeared = wanted.waitFor().finally(() => (isOver = true));
    const skipping = async () => {
      while (!isOver) await view.skip(2);
    };
    await Promise.all([appeared, skipping()]);
  }

  const callCount = async () => (await view.asked()).calls.length;

  async function skipAMinute() {
    for (let left = 60; left > 0; left -= LONGEST_PAUSE) await view.skip(LONGEST_PAUSE);
  }

  /** How many calls the view makes in the next minute. */
  async function callsInAMinute() {
    const before = await callCount();
    await skipAMinute();
    return (await callCount()) - before;
  }

  it('follows a pipeline that runs, fails, is diagnosed, and passes when retried', async () => {
    const pass = holdTime(gitlab);
    await show(DEMO);
    await job('compile', 'running').waitFor();
    expect(await view.frame.getByRole('heading', { level: 3 }).allTextContents()).toEqual(['build', 'test', 'release']);
    await view.frame.getByRole('progressbar', { name: '0 of 8 jobs done' }).waitFor();

    pass(10);
    await until(view.frame.getByRole('progressbar', { name: '4 of 8 jobs done' }));
    await job('audit', 'allowed to fail').waitFor();
    pass(10);
    await until(view.frame.getByRole('status').filter({ hasText: 'Failed' }));
    await polling(false).waitFor();
    expect(await callsInAMinute()).toBe(0);

    await button(/^failed integration 9s/).click();
    const diagnosis = view.frame.getByRole('region', { name: 'Why integration failed' });
    await diagnosis.getByText('Worth a retry').waitFor();
    expect(await diagnosis.getByRole('group').textContent()).toContain('connect ETIMEDOUT');
    await diagnosis.getByRole('link').click();

    await diagnosis.getByRole('button', { name: 'Retry integration' }).click();
    await job('integration', 'running').waitFor();
    expect(await diagnosis.count()).toBe(0);
    pass(14);
    await until(job('macos', 'running'));
    await job('linux', 'passed').waitFor();
    pass(20);
    await until(view.frame.getByRole('status').filter({ hasText: 'Passed' }));
    await until(job('install', 'passed'));
    await until(view.frame.locator('main:not(:has([data-live=true]))'));
    expect(await callsInAMinute()).toBe(0);

    const { links, told } = await view.asked();
    expect(sent()).toEqual(['/jobs/482003/retry']);
    expect(links).toEqual([`${gitlab.url}/platform/tools/cli/-/jobs/482003`]);
    expect(told).toEqual([expect.stringContaining('job.retry {"project_id":"platform/tools/cli","job_id":482003}')]);
  });

  it('polls only while it is in sight', async () => {
    holdTime(gitlab);
    await show(DEMO);
    await polling(true).waitFor();
    await skipAMinute();
    expect(await callCount()).toBeGreaterThan(0);

    await view.page.evaluate(() => scrollTo(0, 1500));
    await polling(false).waitFor();
    expect(await callsInAMinute()).toBe(0);
    // Counted before it is back in sight, since an overdue poll goes at once.
    const before = await callCount();
    await view.page.evaluate(() => scrollTo(0, 0));
    await polling(true).waitFor();
    await skipAMinute();
    expect(await callCount()).toBeGreaterThan(before);

    // A headless browser never hides a tab.
    const hide = (value: boolean) =>
      view.frame.evaluate((value) => {
        Object.defineProperty(document, 'hidden', { value, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, value);
    await hide(true);
    await polling(false).waitFor();
    expect(await callsInAMinute()).toBe(0);
    await hide(false);
    await polling(true).waitFor();

    await view.bridge('teardownResource', {});
    expect(await callsInAMinute()).toBe(0);
  });

  it('keeps the last picture when GitLab refuses, gives up, and goes on when asked', async () => {
    const pass = holdTime(gitlab);
    await show(DEMO);
    let isRefusing = true;
    gitlab.on('GET', '/projects/:id/pipelines/48200', () => (isRefusing ? { status: 403, json: {} } : undefined));
    await until(text('This may be out of date'));
    await until(polling(false));
    await job('compile', 'running').waitFor();

    isRefusing = false;
    pass(6);
    await button('Refresh').click();
    await job('compile', 'passed').waitFor();
    expect(await view.frame.getByRole('alert').count()).toBe(0);
  });

  it('works by keyboard, and asks before it plays or cancels', async () => {
    const jobs = [
      { name: 'a', statuses: ['failed'], log: 'Error: no\n' },
      { name: 'deploy', statuses: ['manual'] },
      { name: 'slow', statuses: ['running'] },
    ];
    await show(addPipeline(gitlab, 'running', jobs));
    const keys = async (...names: string[]) => {
      for (const name of names) await view.page.keyboard.press(name);
    };
    await text('Pipeline #70000').waitFor();
    // Focus takes a moment to enter the frame, and a key pressed before then goes to the host's page.
    await keys('Tab');
    await view.frame.locator('a:focus').waitFor();
    await keys('Enter', 'Tab');
    expect(await focused()).toBe('Cancel pipeline #70000');

    await keys('Tab', 'Enter');
    await view.frame.locator('.diagnosis:focus').waitFor();
    await keys('Escape');
    await view.frame.locator('button.face[aria-expanded=false]:focus').waitFor();

    await keys('Tab', 'Tab', 'Space');
    await view.frame.getByRole('alertdialog', { name: 'Run deploy now?' }).waitFor();
    await keys('Escape');
    await view.frame.locator('[aria-label="Run deploy"]:focus').waitFor();
    expect(sent()).toEqual([]);

    await keys('Tab', 'Enter');
    await view.frame.getByRole('alertdialog', { name: 'Cancel slow?' }).waitFor();
    await keys('Tab', 'Enter');
    await job('slow', 'canceled').waitFor();
    expect(await focused()).toBe('Retry slow');
    expect(sent()).toEqual(['/jobs/700002/cancel']);
    expect((await view.asked()).links).toEqual([`${gitlab.url}/demo/app/-/pipelines/70000`]);
  });

  it("plays a manual job, cancels and retries a pipeline, and shows GitLab's refusal", async () => {
    holdTime(gitlab);
    await show(DEMO);
    await button('Cancel pipeline #48200').click();
    await button('Yes, cancel it').click();
    await job('compile', 'canceled').waitFor();

    gitlab.on('POST', '*/retry', { status: 403, json: { message: 'Not by you' } }, { times: 1 });
    await button('Retry pipeline #48200').click();
    await view.frame.getByRole('alert').filter({ hasText: 'Not by you' }).waitFor();
    await button('Retry pipeline #48200').click();
    await job('compile', 'running').waitFor();
    expect(sent()).toEqual(['/pipelines/48200/cancel', '/pipelines/48200/retry', '/pipelines/48200/retry']);

    await show(addPipeline(gitlab, 'success', [{ name: 'deploy', statuses: ['manual'] }]));
    await button('Run deploy').click();
    await button('Yes, run it').click();
    await until(job('deploy', 'passed'));
    expect(sent().at(-1)).toBe('/jobs/700000/play');
  });

  it('drops its question about a manual job that someone else has run meanwhile', async () => {
    await show(addPipeline(gitlab, 'success', [{ name: 'deploy', statuses: ['manual'] }]));
    gitlab.state.projects[0].jobs.at(-1)!.statuses = ['success'];
    await button('Run deploy').click();
    await job('deploy', 'passed').waitFor();
    await view.frame.getByRole('alertdialog').waitFor({ state: 'detached' });
    expect(sent()).toEqual([]);
  });

  describe('on a read-only server', () => {
    const readOnly = useEmbedded(gitlab, { readOnly: true }, { views: true });
    it('has no button that writes', async () => {
      const jobs = ['failed', 'manual', 'running'].map((name) => ({ name, statuses: [name] }));
      await show(addPipeline(gitlab, 'running', jobs), {}, readOnly);
      await job('manual', 'manual').waitFor();
      expect(await view.frame.getByRole('button').allTextContents()).toEqual(['failed1m 34s']);
    });
  });

  describe('where an application has made a retry destructive', () => {
    const careful = useEmbedded(gitlab, {}, { views: true, forms: false });
    beforeAll(async () => {
      const catalog = careful.app.get(Catalog);
      catalog.add({ ...(await catalog.get('job.retry')), kind: 'destructive' });
    });

    it('confirms only after a yes', async () => {
      await show(addPipeline(gitlab, 'failed', [{ name: 'a', statuses: ['canceled'] }]), {}, careful);
      await button('Retry a').click();
      await view.frame.getByRole('alertdialog', { name: 'The action "job.retry" is destructive.' }).waitFor();
      expect(sent()).toEqual([]);
      await button('Yes, retry it').click();
      await job('a', 'canceled').waitFor({ state: 'detached' });
      expect(sent()).toEqual(['/jobs/700000/retry']);
    });
  });

  it('is a still picture in a host that passes on neither calls nor links', async () => {
    holdTime(gitlab);
    await show(DEMO, { capabilities: {} });
    await job('compile', 'running').waitFor();
    expect(await view.frame.locator('button, a').count()).toBe(0);
    expect(await callsInAMinute()).toBe(0);
  });

  it("keeps GitLab's text as text", async () => {
    const markup = '<img src=x onerror=document.title=1></script><b>x</b>';
    const tests = [{ status: 'failed', classname: markup, name: markup }];
    const failed = { name: markup, stage: markup, statuses: ['failed'], log: `Error: ${markup}\n`, tests };
    const args = addPipeline(gitlab, 'failed', [failed], { name: markup });
    gitlab.on('GET', '/projects/:id/pipelines/70000', async (_request, usual) => {
      const reply: any = await usual();
      return { ...reply, json: { ...reply.json, ref: markup, web_url: 'javascript:document.title=1' } };
    });
    const expectText = async (selectors: string[]) => {
      for (const selector of selectors) await view.frame.locator(selector, { hasText: markup }).first().waitFor();
      expect(await view.frame.locator('main :is(img, b, script, [href^=javascript])').count()).toBe(0);
      expect(await view.frame.title()).toBe('GitLab');
      expect(await overflows()).toBe(false);
    };
    await show(args, { width: 360 });
    await button(/^failed/).click();
    await expectText(['.subject', '.facts', '.stage h3', '.job', '.diagnosis h3', '.tests', '.log']);
    await view.show({ view: 'insights', project_id: 'demo/app' });
    await expectText(['.chart']);
    gitlab.state.projects[1].mergeRequests[0].title = markup;
    await view.show({ view: 'dashboard', ...CLI });
    await expectText(['td']);
    gitlab.on('GET', '/projects/:id/pipelines/70000', { status: 400, json: { message: markup } });
    await view.show(args);
    await expectText(['[role=alert]']);
  });

  it('folds 200 jobs into 360 pixels, with the failures on top', async () => {
    await show(addPipeline(gitlab, 'running', manyJobs(200)), { width: 360 });
    const rows = view.frame.getByRole('region', { name: 'Stage test' }).locator('.name');
    await view.frame.getByRole('progressbar', { name: '126 of 200 jobs done' }).waitFor();
    expect((await rows.allTextContents()).slice(0, 3)).toEqual(['rspec 18/150', 'rspec 89/150', 'rspec 121/150']);
    await button('Show all 150').click();
    await text('rspec 150/150').waitFor();
    expect(await rows.allTextContents()).toEqual(Array.from({ length: 150 }, (_, at) => `rspec ${at + 1}/150`));
    expect(await overflows()).toBe(false);
  });

  it.each([760, 360])('sorts the dashboard by mouse and by keyboard, at %d pixels', async (width) => {
    await show({ view: 'dashboard', project_id: 'platform/shop' }, { width });
    const { data } = await server.call('merge_request.dashboard', { project_id: 'platform/shop' });
    const sortedBy = (name: string, order: string) =>
      view.frame.locator(`th[aria-sort=${order}]`, { hasText: name }).waitFor();
    const days = async () => (await view.frame.locator('[data-name=Idle]').allTextContents()).map(parseFloat);
    const idle = data.merge_requests.map(({ idle_days }) => idle_days);
    await sortedBy('Idle', 'descending');
    expect(await days()).toEqual(idle);
    expect(new Set(idle).size).toBeGreaterThan(2);

    await button('Idle').click();
    await sortedBy('Idle', 'ascending');
    expect(await days()).toEqual(idle.toReversed());

    await button('Merge request').press('Enter');
    await sortedBy('Merge request', 'ascending');
    const byTitle = data.merge_requests.toSorted((a, b) => a.title.localeCompare(b.title));
    expect(await view.frame.getByRole('link').allTextContents()).toEqual(byTitle.map(({ title }) => title));
    await view.frame.getByRole('link').first().press('Enter');
    const page = `${gitlab.url}/${byTitle[0].reference.replace('!', '/-/merge_requests/')}`;
    expect((await view.asked()).links).toEqual([page]);
    expect(await overflows()).toBe(false);
  });

  it("charts the insights' figures", async () => {
    const shop = { project_id: 'platform/shop', last: 30 };
    await show({ view: 'insights', ...shop }, { width: 360 });
    const { data } = await server.call('pipeline.insights', shop);
    await text(`${data.failure_percent}%`).waitFor();
    const count = (selector: string) => view.frame.locator(selector).count();
    expect([await count('.columns .good'), await count('.columns .bad')]).toEqual([data.passed, data.failed]);
    const slowest = view.frame.getByRole('region', { name: 'Slowest jobs' });
    expect(await slowest.locator('.name').allTextContents()).toEqual(data.slowest_jobs.map(({ name }) => name));
    const widths = await slowest
      .locator('.track :last-child')
      .evaluateAll((bars) => bars.map((bar) => bar.clientWidth));
    expect(widths[1] / widths[0]).toBeCloseTo(data.slowest_jobs[1].median / data.slowest_jobs[0].median, 1);
    expect(await overflows()).toBe(false);
  });

  it('says so when it waits, has nothing to show, or cannot', async () => {
    view = await openView(host, server);
    await text('Reading from GitLab').waitFor();
    await view.bridge('sendToolCancelled', {});
    await text('The call was cancelled.').waitFor();
    await view.show({ view: 'dashboard', project_id: 'platform/shop', labels: 'none-has-this' });
    await text('No open merge requests').waitFor();
    await view.show({ view: 'insights', project_id: 'platform/shop', ref: 'none' });
    await text('No pipelines').waitFor();
    await view.show(addPipeline(gitlab, 'failed', [], { yaml_errors: 'unknown keys: scirpt' }));
    await text('unknown keys: scirpt').waitFor();
    await view.show({ view: 'pipeline', project_id: 'platform/missing' });
    await view.frame.getByRole('alert').filter({ hasText: '404' }).waitFor();
  });

  it("takes the host's theme and colours, also when they change", async () => {
    await show({ view: 'dashboard', ...CLI }, { theme: 'dark' });
    const hasBackground = (colour: string) =>
      view.frame.locator('body').evaluate((body, wanted) => getComputedStyle(body).backgroundColor === wanted, colour);
    await text('1 open merge request').waitFor();
    expect(await hasBackground('rgb(29, 30, 34)')).toBe(true);
    await view.bridge('sendHostContextChange', {
      styles: { variables: { '--color-background-primary': 'light-dark(#fed, #123)' } },
    });
    await view.frame.locator('html[style*="#fed"]').waitFor();
    expect(await hasBackground('rgb(17, 34, 51)')).toBe(true);
    await view.bridge('sendHostContextChange', { theme: 'light' });
    await view.frame.locator('html[data-theme=light]').waitFor();
    expect(await hasBackground('rgb(255, 238, 221)')).toBe(true);
  });
});
