import type { Server, Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Injectable } from '@nestjs/common';
import { tokenCaller } from '../../core/common/caller.js';
import { Log } from '../../core/ports/log.js';
import { showsForms } from './peer.js';
import type { Era } from './eras.js';
import { McpServerFactory } from './server-factory.js';

export interface Connection {
  close(): Promise<void>;
}

/** Serves one client on a transport that is a connection, such as stdio or the SDK's in-memory pair. */
@Injectable()
export class GitLabMcpServer {
  constructor(
    private readonly factory: McpServerFactory,
    private readonly log: Log,
  ) {}

  /** The client's first message picks the era. All its calls use `token`. */
  connect(transport: Transport, token: string): Connection {
    const caller = tokenCaller(token);
    const createServer = ({ era }: { era: Era }): Server => {
      const server: Server = this.factory.create(era, () => ({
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
