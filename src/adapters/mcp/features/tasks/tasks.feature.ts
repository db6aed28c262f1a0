import { randomUUID } from 'node:crypto';
import { GetTaskParamsSchema, TASKS_EXTENSION_ID } from '@modelcontextprotocol/core/ext/tasks';
import {
  type CallToolResult,
  MissingRequiredClientCapabilityError,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { declaresTasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../../../../core/common/caller.js';
import { Catalog } from '../../../../core/action/catalog.js';
import { ActionError, hasStatus } from '../../../../core/common/errors.js';
import type { JsonObject } from '../../../../core/common/json.js';
import type { CallRequest } from '../../../../core/call/request.js';
import type { CallResult } from '../../../../core/call/call-result.js';
import { Runner } from '../../../../core/call/runner.js';
import { Clock } from '../../../../core/ports/clock.js';
import { Cluster } from '../../../../core/ports/cluster.js';
import { CallSpan } from '../../../telemetry/call-span.js';
import type { Era } from '../../eras.js';
import { Signer } from '../../signer.js';
import type { McpFeature, PeerOf } from '../feature.js';
import type { Peer } from '../../peer.js';
import { errorResult, successResult } from '../tools/tool-result.js';

/** What a task id says, under our signature. */
interface TaskState {
  readonly id: string;
  readonly callerId: string;
  readonly action: string;
  readonly params: JsonObject;
  readonly startedAt: number;
}

const TASK_LIFE_MS = 24 * 3600_000;
const POLL_INTERVAL_MS = 10_000;

/**
 * Waits that outlast the client's patience, as tasks. Nothing runs or is stored in between: the id describes the
 * wait, and each `tasks/get` reads GitLab once, with the token of whoever asks.
 */
@Injectable()
export class TasksFeature implements McpFeature {
  constructor(
    private readonly catalog: Catalog,
    private readonly runner: Runner,
    private readonly signer: Signer,
    private readonly cluster: Cluster,
    private readonly clock: Clock,
  ) {}

  /** A task in place of an unfinished outcome, for a client that follows tasks. */
  async offer(
    context: ServerContext,
    call: Pick<CallRequest, 'action' | 'params' | 'caller'> & { startedAt: number },
    { unfinished }: CallResult,
  ): Promise<CallToolResult | undefined> {
    if (unfinished === undefined || call.action.kind !== 'read' || !declaresTasksExtension(context)) return undefined;
    const wait: TaskState = {
      id: randomUUID(),
      callerId: call.caller.id,
      action: call.action.id,
      params: call.params,
      startedAt: call.startedAt,
    };
    // While the replicas' shared key is out of reach, the plain timed-out result serves as well.
    const taskId = await this.signer.sign('task', wait).catch(() => undefined);
    if (taskId === undefined) return undefined;
    return {
      resultType: 'task',
      content: [],
      ...this.facts(taskId, wait),
      status: 'working',
      statusMessage: unfinished,
    };
  }

  /** The SDK's own extension is built around a store, which never sees the caller's token. */
  register(server: Server, peerOf: PeerOf, era: Era): void {
    if (era !== 'modern') return;
    server.registerCapabilities({ extensions: { [TASKS_EXTENSION_ID]: {} } });
    const handle = (
      method: string,
      answer: (wait: TaskState, taskId: string, context: ServerContext) => Promise<object> | object,
    ): void =>
      server.setRequestHandler(method, { params: GetTaskParamsSchema }, async ({ taskId }, context) => ({
        resultType: 'complete',
        ...(await answer(await this.open(taskId, context, peerOf(context).caller), taskId, context)),
      }));

    handle('tasks/get', async (wait, taskId, context) => {
      const peer = peerOf(context);
      const span = new CallSpan('tasks/get', context.mcpReq._meta, peer.request?.headers);
      const state = await span.during(() => this.check(wait, peer, context.mcpReq.signal, span));
      return { ...this.facts(taskId, wait), ...state };
    });
    // Only the wait is cancelled, never what it waits for.
    handle('tasks/cancel', (wait) => this.cluster.claim(cancelMark(wait), TASK_LIFE_MS).then(() => ({})));
    // A wait asks nothing, and answers that nobody waits for are ignored.
    handle('tasks/update', () => ({}));
  }

  private async open(taskId: string, context: ServerContext, caller: Caller): Promise<TaskState> {
    if (!declaresTasksExtension(context)) {
      throw new MissingRequiredClientCapabilityError({
        requiredCapabilities: { extensions: { [TASKS_EXTENSION_ID]: {} } },
      });
    }
    const wait = await this.signer.open<TaskState>('task', taskId);
    if (wait?.callerId === caller.id && this.clock.now() < wait.startedAt + TASK_LIFE_MS) return wait;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Task not found. Call the wait again.');
  }

  private async check(
    wait: TaskState,
    { caller, request }: Peer,
    signal: AbortSignal,
    span: CallSpan,
  ): Promise<object> {
    if (await this.cluster.isClaimed(cancelMark(wait)).catch(() => false)) return { status: 'cancelled' };
    const completed = (result: CallToolResult): object => ({
      status: 'completed',
      result: { resultType: 'complete', ...result },
    });
    try {
      const action = await this.catalog.get(wait.action);
      const outcome = await this.runner.run({
        action,
        params: wait.params,
        ...span.origin,
        caller,
        request,
        signal,
        waitingSince: wait.startedAt,
      });
      return outcome.unfinished === undefined
        ? completed(successResult(action, outcome))
        : { status: 'working', statusMessage: outcome.unfinished };
    } catch (error) {
      if (!(error instanceof ActionError)) throw error;
      // A limit or an expired token fails this look, not the wait.
      if (error.kind === 'refused' || hasStatus(error, 401))
        throw new ProtocolError(ProtocolErrorCode.InternalError, error.message);
      return completed(errorResult(error));
    }
  }

  private facts(taskId: string, { startedAt }: TaskState): object {
    const [createdAt, lastUpdatedAt] = [startedAt, this.clock.now()].map((time) => new Date(time).toISOString());
    return { taskId, createdAt, lastUpdatedAt, ttlMs: TASK_LIFE_MS, pollIntervalMs: POLL_INTERVAL_MS };
  }
}

function cancelMark({ id }: TaskState): string {
  return `task-cancelled:${id}`;
}
