// Servers on SDK 1.x for this process, so that the gate's client meets a peer that was not written for it.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';

export const DONE = { content: [{ type: 'text' as const, text: 'Done' }] };

/** Four frames, a quarter of a second apart. */
export async function work(extra: any, { notify = extra.sendNotification, stopped = () => extra.signal.aborted } = {}) {
  const progressToken = extra._meta?.progressToken;
  for (let progress = 1; progress <= 4 && !(await stopped()); progress++) {
    const params = { progressToken, progress, total: 4 };
    if (progressToken !== undefined) await notify({ method: 'notifications/progress', params });
    if (progress < 4) await sleep(250);
  }
  return DONE;
}

export function onSdk(register: (server: McpServer) => unknown, transport = () => ({}), options = () => ({})) {
  function app() {
    const sessions = new Map();
    return createServer(async (request, response) => {
      let http = sessions.get(request.headers['mcp-session-id']);
      if (!http) {
        const onsessioninitialized = (id: string) => void sessions.set(id, http);
        http = new StreamableHTTPServerTransport({
          sessionIdGenerator: randomUUID,
          onsessioninitialized,
          ...transport(),
        });
        const server = new McpServer({ name: 'sdk', version: '1' }, options());
        register(server);
        await server.connect(http);
      }
      await http.handleRequest(request, response);
    });
  }
  return { app };
}

/** Keeps each stream's events in order, for a client that resumes it. */
export function eventStore() {
  const events: { stream: string; message: object }[] = [];
  return {
    storeEvent: async (stream: string, message: object) => String(events.push({ stream, message })),
    async replayEventsAfter(last: string, { send }: any) {
      const { stream } = events[Number(last) - 1];
      for (let i = Number(last); i < events.length; i++) {
        if (events[i].stream === stream) await send(String(i + 1), events[i].message);
      }
      return stream;
    },
  };
}
