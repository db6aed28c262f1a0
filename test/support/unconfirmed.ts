import type { Server } from './server.js';

/** Makes a call without confirmation, from a client without forms. `asked` is the request for one, or empty. */
export async function unconfirmed(server: Pick<Server, 'call'>, id: string, params: object) {
  const result = await server.call(id, params);
  return { ...result, asked: result.text.includes('confirm=true') ? result.text : '' };
}
