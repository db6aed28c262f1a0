// A small MCP Apps host: it reads the view from the server, shows it in Chromium, and passes its calls on.
import { buildSync } from 'esbuild';
import type { Browser, BrowserContextOptions } from 'playwright-core';
import { launchBrowser } from '../support/browser.js';

export interface Look {
  width?: number;
  theme?: 'light' | 'dark';
  variables?: Record<string, string>;
  capabilities?: object;
}

export const CLI = { project_id: 'platform/tools/cli' };

/** The room below lets a test scroll the view out of sight. */
const PAGE = `<style>body { margin: 0 0 3000px } iframe { display: block; width: 100%; border: 0 }</style>
<div id="chat"></div>`;

const ALL_CAPABILITIES = { serverTools: {}, openLinks: {}, updateModelContext: { text: {} } };

/**
 * Keeps the view's frame in the page's process. In a process of its own, the view can start before Playwright has
 * replayed the clock's earlier jumps there, and those then time out its first request.
 */
export const launchHostBrowser = () => launchBrowser('--disable-site-isolation-trials');

/** One page for any number of views, one at a time: a new page costs more than most tests. */
export async function startHost(browser: Browser, options: BrowserContextOptions) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(20_000);
  /** `complaints` are errors, refusals by the view's own policy, and any request at all. */
  const host = { page, complaints: [] as string[], client: undefined as any };
  page.on('pageerror', (error) => host.complaints.push(error.message));
  page.on('console', (message) => message.type() === 'error' && host.complaints.push(message.text()));
  page.on('request', (request) => host.complaints.push(`request for ${request.url()}`));
  await page.clock.install();
  await page.exposeFunction('callServer', (call) => host.client.callTool(call));
  await page.setContent(PAGE);
  const [script] = buildSync({ entryPoints: ['test/views/host-page.ts'], bundle: true, write: false }).outputFiles;
  await page.addScriptTag({ content: script.text });
  return host;
}

export type Host = Awaited<ReturnType<typeof startHost>>;

/** Loads the view, which then waits for `show`. Its timers run on a clock that `skip` moves ahead. */
export async function openView(host: Host, { client }: { client: any }, look: Look = {}) {
  const { width = 760, theme = 'light', variables, capabilities = ALL_CAPABILITIES } = look;
  const { page } = Object.assign(host, { client });
  const { tools } = await client.listTools();
  const tool = tools.find(({ _meta }) => _meta?.ui?.resourceUri);
  const { contents } = await client.readResource({ uri: tool._meta.ui.resourceUri });
  await page.setViewportSize({ width, height: 1200 });
  const hostContext = { theme, ...(variables && { styles: { variables } }) };
  await page.evaluate((setup) => (window as any).mount(setup), { html: contents[0].text, capabilities, hostContext });

  const frame = page.frames().at(-1)!;
  const bridge = (method: string, params: object) =>
    page.evaluate(([name, given]: any) => (window as any).bridge[name](given), [method, params]);
  return {
    page,
    frame,
    bridge,
    async show(args: object) {
      await bridge('sendToolInput', { arguments: args });
      await bridge('sendToolResult', await client.callTool({ name: tool.name, arguments: args }));
    },
    skip: (seconds: number) => page.clock.fastForward(seconds * 1000),
    /** What the view has asked of the host. Messages keep their order, so a marker proves that none is under way. */
    async asked(): Promise<{ calls: any[]; links: string[]; told: string[] }> {
      await page.evaluate(() => {
        (window as any).marked = new Promise((resolve) =>
          addEventListener('message', ({ data }) => data === 'marker' && resolve(true)),
        );
      });
      await frame.evaluate(() => parent.postMessage('marker', '*'));
      return page.evaluate(async () => {
        const host = window as any;
        await host.marked;
        return { calls: host.calls, links: host.links, told: host.told };
      });
    },
  };
}

export type View = Awaited<ReturnType<typeof openView>>;
