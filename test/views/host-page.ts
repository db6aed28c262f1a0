// The browser's half of the small host: the SDK's bridge, and the view in a sandboxed frame.
import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

const page = window as any;

page.mount = async ({ html, capabilities, hostContext }) => {
  await page.bridge?.close();
  const frame = document.createElement('iframe');
  frame.sandbox.add('allow-scripts');
  document.querySelector('#chat')!.replaceChildren(frame);
  scrollTo(0, 0);
  const bridge = (page.bridge = new AppBridge(null, { name: 'host', version: '1' }, capabilities, { hostContext }));
  Object.assign(page, { calls: [], links: [], told: [] });
  bridge.oncalltool = (call) => (page.calls.push(call), page.callServer(call));
  bridge.onopenlink = async ({ url }) => (page.links.push(url), {});
  bridge.onupdatemodelcontext = async ({ content }) => (page.told.push(content[0].text), {});
  bridge.addEventListener('sizechange', ({ height }) => (frame.style.height = `${height}px`));
  const initialized = new Promise((resolve) => bridge.addEventListener('initialized', resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow!, frame.contentWindow!));
  frame.srcdoc = html;
  await initialized;
};
