import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Injectable } from '@nestjs/common';
import { type Caller, tokenCaller } from '../../core/common/caller.js';
import { Log } from '../../core/ports/log.js';
import { type Channel, showsForms, showsViews } from './peer.js';
import type { EraServer } from './era-server.js';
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
    // The SDK drops a server that has only been asked what it offers, if the client then chooses the other era.
    let chosen: EraServer | undefined;
    const createServer = ({ era }: { era: Era }): EraServer => {
      const server: EraServer = this.factory.create(era, 'connection', () => {
        chosen = server;
        const capabilities = server.getClientCapabilities();
        return {
          caller,
          showsForms: showsForms(capabilities),
          showsViews: showsViews(capabilities),
          framesRaceResult: true,
          notify,
          channel,
        };
      });
      if (era === 'legacy') chosen = server;
      return server;
    };
    const onerror = (error: Error): void => this.log.write('debug', 'transport error', { error: error.message });
    const take = (message: JSONRPCMessage): boolean => chosen?.takePlainCall(message, transport) ?? false;
    return serveStdio(createServer, { transport: forSdk(transport, take, () => gone.abort()), onerror });
  }
}

/** The same connection, without what `take` takes, and without requests in a revision that we do not speak. */
function forSdk(wire: Transport, take: (message: JSONRPCMessage) => boolean, onClose: () => void): Transport {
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
    if (take(message)) return;
    try {
      checkClaim(message);
    } catch (error) {
      return void wire.send((error as Rejection).toResponse(requestIdOf(message))).catch(wire.onerror);
    }
    checked.onmessage?.(withListenRenamed(message), extra);
  };
  return checked;
}
