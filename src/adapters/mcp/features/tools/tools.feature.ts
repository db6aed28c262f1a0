import {
  type CallToolRequestParams,
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  type Tool,
} from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { ActionError } from '../../../../core/common/errors.js';
import { Runner } from '../../../../core/call/runner.js';
import { didYouMeanToRun, quote } from '../../../../core/common/text.js';
import { Policy } from '../../../../core/policy/policy.js';
import { CallSpan } from '../../../telemetry/call-span.js';
import { LiveDialogue } from '../../dialogue/live-dialogue.js';
import { Question, RoundDialogue, RoundServices, UnsignedState } from '../../dialogue/round-dialogue.js';
import { FrameSink } from './frame-sink.js';
import { type Peer, wantsViews } from '../../peer.js';
import type { CallContext } from '../../call-context.js';
import type { EraServer, ToolReply } from '../../era-server.js';
import type { Era } from '../../eras.js';
import type { McpFeature, PeerOf } from '../feature.js';
import { refuseCursor, throwAsProtocolError } from '../protocol-errors.js';
import { joined, Surface } from './surfaces/surface.js';
import { TasksFeature } from '../tasks/tasks.feature.js';
import { ViewTools } from '../views/view-tools.js';
import { errorResult, successResult } from './tool-result.js';

const UNKNOWN_TOOL = new ActionError('input', 'Unknown tool.');

/** `tools/list` and `tools/call`: the surface says which action a tool call means, and the runner runs it. */
@Injectable()
export class ToolsFeature implements McpFeature {
  private readonly surfaceWithViews: Surface;

  constructor(
    private readonly surface: Surface,
    private readonly policy: Policy,
    private readonly runner: Runner,
    private readonly tasks: TasksFeature,
    views: ViewTools,
    private readonly services: RoundServices,
  ) {
    this.surfaceWithViews = joined(surface, views);
  }

  register(server: EraServer, peerOf: PeerOf, era: Era): void {
    server.registerCapabilities({ tools: {} });
    server.setRequestHandler('tools/list', async ({ params }, context) => {
      refuseCursor(params, 'tools');
      return { tools: await this.list(context, peerOf(context)) };
    });
    server.setToolHandler((params, context) => this.call(params, context, peerOf(context), era));
  }

  private surfaceFor(context: CallContext, peer: Peer): Surface {
    return wantsViews(peer, context) ? this.surfaceWithViews : this.surface;
  }

  private list(context: CallContext, peer: Peer): Promise<Tool[]> {
    return this.surfaceFor(context, peer).tools(peer.caller).catch(throwAsProtocolError);
  }

  private call(params: CallToolRequestParams, context: CallContext, peer: Peer, era: Era): Promise<ToolReply> {
    const span = new CallSpan('tools/call', context.mcpReq._meta, peer.request?.headers);
    return span.during(() => this.answer(params, context, peer, era, span));
  }

  private async answer(
    params: CallToolRequestParams,
    context: CallContext,
    peer: Peer,
    era: Era,
    span: CallSpan,
  ): Promise<ToolReply> {
    const { caller, request } = peer;
    const { signal, _meta } = context.mcpReq;
    const { trace, onRecord } = span.origin;
    const startedAt = this.services.clock.now();
    let isRunning = false;
    let lacksScope = false;
    const onScopeRefusal = (): void => void (lacksScope = true);
    let sink: FrameSink | undefined;
    let rounds: RoundDialogue | undefined;
    try {
      const target =
        (await this.surfaceFor(context, peer).resolve(params.name, params.arguments ?? {}, caller)) ??
        (await this.refuseTool(params.name, context, peer));
      this.policy.checkLengths(target.action, target.params);
      if (era === 'modern')
        rounds = new RoundDialogue(context, [caller.id, target.action.id, target.params], this.services);
      const resumeAfter = rounds && (await rounds.resume());
      if (_meta?.progressToken !== undefined)
        sink = new FrameSink(context, _meta.progressToken, resumeAfter, peer.notify);
      const dialogue = rounds ?? new LiveDialogue(context, peer);
      isRunning = true;
      const { action, confirmed, confirmAs, onlyReads } = target;
      const outcome = await this.runner.run({
        action,
        params: target.params,
        tool: params.name,
        confirmed,
        confirmAs,
        onlyReads,
        caller,
        request,
        signal,
        sink,
        dialogue,
        trace,
        onScopeRefusal,
        onRecord,
      });
      const { unfinished } = outcome;
      const task = unfinished && (await this.tasks.offer(context, { caller, startedAt, ...target }, unfinished));
      return task || successResult(action, outcome, target.besideData);
    } catch (error) {
      const origin = { caller, request, signal, onRecord };
      if (!isRunning) this.runner.recordUnrun(origin, error instanceof ProtocolError ? UNKNOWN_TOOL : error);
      if (lacksScope) peer.askForMoreScope?.();
      if (error instanceof Question && rounds) return await rounds.nextRound(error, sink?.lastProgress).catch(asResult);
      return error instanceof UnsignedState ? throwAsProtocolError(error) : asResult(error);
    } finally {
      if (sink && era === 'legacy' && peer.framesRaceResult) await sink.awaitReceipt();
    }
  }

  private async refuseTool(name: string, context: CallContext, peer: Peer): Promise<never> {
    const names = (await this.list(context, peer)).map((tool) => tool.name);
    const hint = didYouMeanToRun(name, names);
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool ${quote(name)}.${hint}`);
  }
}

function asResult(error: unknown): CallToolResult {
  if (error instanceof ActionError) return errorResult(error);
  throw error;
}
