import { Server, type ServerContext } from '@modelcontextprotocol/server';
import type { Log } from '../../core/ports/log.js';
import { VERSION } from '../../version.js';
import type { Peer } from './peer.js';
import type { Era, ToolCalls } from './features/tools/tools.feature.js';

export const MODERN_REVISION = '2026-07-28';

/** The SDK's server for one era. It keeps nothing about a caller, so over HTTP one instance serves them all. */
export class ProtocolServer extends Server {
  constructor(era: Era, calls: ToolCalls, log: Log, linkOf: (context: ServerContext) => Peer) {
    super(
      { name: 'nestjs-gitlab-mcp', version: VERSION },
      { capabilities: { tools: {} }, ...(era === 'modern' && { supportedProtocolVersions: [MODERN_REVISION] }) },
    );
    // That era has no handshake to settle the revision.
    if (era === 'modern') this._negotiatedProtocolVersion = MODERN_REVISION;
    // The SDK's messages may quote a progress token, which belongs in no log above debug.
    this.onerror = (error) => log.write('debug', 'protocol error', { error: error.message });
    this.setRequestHandler('tools/list', async (_request, context) => ({ tools: await calls.list(linkOf(context)) }));
    this.setRequestHandler('tools/call', ({ params }, context) => calls.call(params, context, linkOf(context), era));
    if (era === 'modern') calls.tasks.serve(this, linkOf);
  }
}
