// `npm run screenshots`: each state of the view in build/screenshots, and the README's picture in docs/.
import { copyFileSync } from 'node:fs';
import { startStandIn } from '../../src/stand-in/index.js';
import { startServer } from '../support/server.js';
import { CLI, launchHostBrowser, type Look, openView, startHost, type View } from './host.js';
import { addPipeline, holdTime, manyJobs } from './scenes.js';

const FOLDER = 'build/screenshots';
const FONT = { '--font-sans': 'Inter, system-ui, sans-serif' };
const LOOKS: Record<string, Look> = {
  light: {},
  dark: { theme: 'dark' },
  narrow: { width: 360 },
};

const gitlab = await startStandIn({ demo: true });
const server = await startServer(gitlab, { views: true });
const browser = await launchHostBrowser();

/** The demo's pipeline, that many seconds after its start. */
async function demoAfter(seconds: number, { show }: View, yetToPass = 0) {
  const pass = holdTime(gitlab, seconds + yetToPass);
  await server.call('pipeline.list', CLI);
  pass(seconds);
  await show({ view: 'pipeline', ...CLI });
  return pass;
}

const press = ({ frame }: View, name: string | RegExp) => frame.getByRole('button', { name }).first().click();

const SCENES: Record<string, (view: View) => Promise<unknown>> = {
  running: (view) => demoAfter(11, view),
  async diagnosed(view) {
    await demoAfter(16, view);
    await press(view, /^failed integration/);
    await view.frame.getByText('Worth a retry').waitFor();
  },
  async downstream(view) {
    const pass = await demoAfter(20, view, 14);
    await press(view, 'Retry integration');
    await view.frame.getByRole('button', { name: 'Cancel integration' }).waitFor();
    pass(14);
    await view.frame.getByText('macos').waitFor();
    await press(view, 'Run publish');
  },
  'two-hundred': ({ show }) =>
    show(addPipeline(gitlab, 'running', manyJobs(200), { created_at: new Date(Date.now() - 754_000).toISOString() })),
  empty: ({ show }) => show({ view: 'dashboard', project_id: 'platform/shop', labels: 'none-has-this' }),
  rejected: ({ show }) =>
    show(addPipeline(gitlab, 'failed', [], { yaml_errors: 'jobs:unit config contains unknown keys: scirpt' })),
  error: ({ show }) => show({ view: 'pipeline', project_id: 'platform/missing' }),
  insights: ({ show }) => show({ view: 'insights', project_id: 'platform/shop' }),
  dashboard: ({ show }) => show({ view: 'dashboard', group_id: 'platform' }),
};

try {
  const host = await startHost(browser, { deviceScaleFactor: 2 });
  const wanted = process.argv.slice(2);
  for (const [scene, play] of Object.entries(SCENES).filter(([name]) => !wanted.length || wanted.includes(name))) {
    gitlab.reset();
    const view = await openView(host, server, { variables: FONT });
    await play(view);
    await view.frame.locator('.loading').waitFor({ state: 'detached' });
    await view.page.mouse.move(0, 0);
    for (const [name, { width = 760, theme = 'light' }] of Object.entries(LOOKS)) {
      await view.page.setViewportSize({ width, height: 1800 });
      await view.bridge('sendHostContextChange', { theme });
      await view.frame.waitForFunction(() => Math.abs(innerHeight - document.body.offsetHeight) <= 1);
      await view.page.locator('iframe').screenshot({ path: `${FOLDER}/${scene}-${name}.png` });
    }
    await view.bridge('teardownResource', {});
    if (scene === 'diagnosed') copyFileSync(`${FOLDER}/diagnosed-light.png`, 'docs/pipeline.png');
  }
} finally {
  await Promise.all([browser.close(), server.close()]);
  await gitlab.close();
}
