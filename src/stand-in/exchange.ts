import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Instance } from './instance.js';
import { type Reply, send } from './reply.js';
import { describe, isUpload, readBody } from './request.js';
import { dispatch } from './router.js';

/** One request, from its first byte to the last byte of the reply. */
export async function serve(instance: Instance, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
  const request = describe(incoming, instance.basePath);
  instance.requests.push(request);
  const scripted = instance.script.replyFor(request);
  const hold = instance.script.holdFor(request);
  let reply: Reply | undefined;
  response.once('close', () => {
    request.aborted = !response.writableFinished && !reply?.reset && reply?.cutAfter === undefined;
    if (request.aborted) hold?.abort();
  });

  try {
    const upload = isUpload(request);
    const early = typeof scripted === 'object' && scripted.early;
    const file = early ? undefined : await readBody(incoming, request, instance, upload ? hold : undefined);
    if (hold && hold.afterBytes === undefined) await hold.wait();
    if (request.aborted) return;
    const usual = (): Promise<Reply> => dispatch(instance, request, file);
    reply = (typeof scripted === 'function' ? await scripted(request, usual) : scripted) ?? (await usual());
    await send(response, reply, upload ? undefined : hold);
  } catch (error) {
    if (response.headersSent || response.destroyed) response.destroy();
    else await send(response, { status: 500, json: { message: `The stand-in failed: ${String(error)}` } });
  }
}
