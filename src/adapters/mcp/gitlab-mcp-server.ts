import type { Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { tokenCaller } from '../../core/common/caller.js';
import type { Log } from '../../core/ports/log.js';
import { showsForms } from './peer.js';
import { ProtocolServer } from './protocol-server.js';
import type { Era, ToolCalls } from './features/tools/tools.feature.js';

export interface Connection {
  close(): Promise<void>;
}

/** Serves one client on a transport that is a connection, such as stdio or the SDK's in-memory pair. */
export class GitLabMcpServer {
  constructor(
    private readonly calls: ToolCalls,
    private readonly log: Log,
  ) {}

  /** The client's first message picks the era. All its calls use `token`. */
  connect(transport: Transport, token: string): Connection {
    const caller = tokenCaller(token);
    const createServer = ({ era }: { era: Era }): ProtocolServer => {
      const server: ProtocolServer = new ProtocolServer(era, this.calls, this.log, () => ({
        caller,
        showsForms: showsForms(server.getClientCapabilities()),
        framesRaceResult: true,
        notify: (notification) => transport.send({ jsonrpc: '2.0', ...notification }),
      }));
      return server;
    };
    return serveStdio(createServer, {
      transport,
      onerror: (error) => this.log.write('debug', 'transport error', { error: error.message }),
    });
  }
}
