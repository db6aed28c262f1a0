import type { Look } from './jobs.js';

export const lookAt =
  ({ url, token }: { url: string; token: string }): Look =>
  async (path) => {
    const address = new URL(`${url}/api/v4/projects/platform%2Fshop${path}`);
    if (!/\/\d+$|\/(files|releases)\//.test(address.pathname)) address.searchParams.set('per_page', '100');
    const reply = await fetch(address, { headers: { 'private-token': token } });
    if (!reply.ok || reply.headers.get('x-next-page')) throw new Error(`Could not read all of ${path}`);
    // Under jest, `reply.json()` gives arrays of another realm, which `assert` takes for unequal.
    return JSON.parse(await reply.text());
  };
