import type { Server, Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Injectable } from '@nestjs/common';
import { type Caller, tokenCaller } from '../../core/common/caller.js';
import { Log } from '../../core/ports/log.js';
import { type Channel, showsForms, showsViews } from './peer.js';
import type { Era } from './eras.js';
import { withListenRenamed } from './listen.js';
import { checkClaim } from './revisions.js';
import { McpServerFactory } from './server-factory.js';
import { type Rejection, requestIdOf } from './wire.js';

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

  /** The client's first message picks the era. All its calls use `token`, or run for that caller. */
  connect(transport: Transport, token: string | Caller): Connection {
    const caller = typeof token === 'string' ? tokenCaller(token) : token;
    const gone = new AbortController();
    const notify: Channel['notify'] = (notification) => transport.send({ jsonrpc: '2.0', ...notification });
    const channel = { closed: gone.signal, isOpen: true, notify };
    const createServer = ({ era }: { era: Era }): Server => {
      const server: Server = this.factory.create(era, 'connection', () => ({
        caller,
        showsForms: showsForms(server.getClientCapabilities()),
        showsViews: showsViews(server.getClientCapabilities()),
        framesRaceResult: true,
        notify,
        channel,
      }));
      return server;
    };
    const onerror = (error: Error): void => this.log.write('debug', 'transport error', { error: error.message });
    return serveStdio(createServer, { transport: checkingClaims(transport, () => gone.abort()), onerror });
  }
}

/** The same connection, on which a request in a revision that we do not speak is refused before the SDK sees it. */
function checkingClaims(wire: Transport, onClose: () => void): Transport {
  const checked: Transport = {
    start: () => wire.start(),
    send: (message, options) => wire.send(message, options),
    close: () => wire.close(),
    setProtocolVersion: (version) => wire.setProtocolVersion?.(version),
  };
  wire.onclose = () => {
    onClose();
    checked.onclose?.();
  };
  wire.onerror = (error) => checked.onerror?.(error);
  wire.onmessage = (message, extra) => {
    try {
      checkClaim(message);
    } catch (error) {
      return void wire.send((error as Rejection).toResponse(requestIdOf(message))).catch(wire.onerror);
    }
    checked.onmessage?.(withListenRenamed(message), extra);
  };
  return checked;
}
