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
import { ActionError, GitLabError, hasStatus } from '../../../../core/common/errors.js';
import type { JsonObject } from '../../../../core/common/json.js';
import { DAY_MS } from '../../../../core/common/time.js';
import type { CallRequest } from '../../../../core/call/request.js';
import { Runner } from '../../../../core/call/runner.js';
import { Clock } from '../../../../core/ports/clock.js';
import { Cluster } from '../../../../core/ports/cluster.js';
import { CallSpan } from '../../../telemetry/call-span.js';
import type { CallContext } from '../../call-context.js';
import { Drain } from '../../drain.js';
import type { Era } from '../../eras.js';
import { Signer } from '../../signer.js';
import type { McpFeature, PeerOf } from '../feature.js';
import { capabilitiesIn, type Peer } from '../../peer.js';
import { errorResult, successResult } from '../tools/tool-result.js';
import { type TaskEnding, TaskEndings } from './task-endings.js';

/** What a task id says, under our signature. */
interface TaskState {
  /** Random, and known to nothing but the task id. */
  readonly secret: string;
  /** The store's, at the start. */
  readonly generation: string;
  readonly callerId: string;
  readonly action: string;
  readonly params: JsonObject;
  readonly startedAt: number;
}

const TASK_LIFE_MS = DAY_MS;
const POLL_INTERVAL_MS = 10_000;

/**
 * Waits that outlast the client's patience, as tasks. Nothing runs in between: the id describes the wait, and until
 * it has ended each `tasks/get` reads GitLab once, with the token of whoever asks.
 */
@Injectable()
export class TasksFeature implements McpFeature {
  constructor(
    private readonly catalog: Catalog,
    private readonly runner: Runner,
    private readonly signer: Signer,
    private readonly cluster: Cluster,
    private readonly endings: TaskEndings,
    private readonly drain: Drain,
    private readonly clock: Clock,
  ) {}

  /** A task in place of a call whose outcome is `unfinished`, for a client that follows tasks. */
  async offer(
    context: CallContext,
    call: Pick<CallRequest, 'action' | 'params' | 'caller'> & { startedAt: number },
    unfinished: string,
  ): Promise<CallToolResult | undefined> {
    const followsTasks = capabilitiesIn(context)?.extensions?.[TASKS_EXTENSION_ID] !== undefined;
    if (call.action.kind !== 'read' || !followsTasks) return undefined;
    // While the replicas' store is out of reach, the plain timed-out result serves as well.
    const generation = await this.cluster.generation().catch(() => undefined);
    if (generation === undefined) return undefined;
    const wait: TaskState = {
      secret: randomUUID(),
      generation,
      callerId: call.caller.id,
      action: call.action.id,
      params: call.params,
      startedAt: call.startedAt,
    };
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
      const state =
        (await this.endings.find(wait.secret)) ??
        (await span.during(() => this.check(wait, peer, context.mcpReq.signal, span)));
      return { ...this.facts(taskId, wait), ...state };
    });
    // Only the wait is cancelled, never what it waits for.
    handle('tasks/cancel', (wait) =>
      this.end(wait, { status: 'cancelled', lastUpdatedAt: this.now() }).then(() => ({})),
    );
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
    const isAlive = wait?.callerId === caller.id && this.clock.now() < wait.startedAt + TASK_LIFE_MS;
    // A store that has lost its contents cannot tell whether the task has ended.
    if (isAlive && wait.generation === (await this.cluster.generation())) return wait;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Task not found. Call the wait again.');
  }

  private async check(
    wait: TaskState,
    { caller, request }: Peer,
    signal: AbortSignal,
    span: CallSpan,
  ): Promise<object> {
    let result: CallToolResult;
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
      // It may have been cancelled, or seen to end, while GitLab was answering.
      if (outcome.unfinished !== undefined)
        return (await this.endings.find(wait.secret)) ?? { status: 'working', statusMessage: outcome.unfinished };
      result = successResult(action, outcome);
    } catch (error) {
      if (!(error instanceof ActionError)) throw error;
      if (this.drain.hasBegun || isPassing(error))
        throw new ProtocolError(ProtocolErrorCode.InternalError, error.message);
      result = errorResult(error);
    }
    return this.end(wait, {
      status: 'completed',
      result: { resultType: 'complete', ...result },
      lastUpdatedAt: this.now(),
    });
  }

  private end({ secret }: TaskState, ending: TaskEnding): Promise<TaskEnding> {
    return this.endings.record(secret, ending, TASK_LIFE_MS);
  }

  private facts(taskId: string, { startedAt }: TaskState): object {
    const createdAt = new Date(startedAt).toISOString();
    return { taskId, createdAt, lastUpdatedAt: this.now(), ttlMs: TASK_LIFE_MS, pollIntervalMs: POLL_INTERVAL_MS };
  }

  private now(): string {
    return new Date(this.clock.now()).toISOString();
  }
}

/** A limit, an expired token or an outage fails one look, not the wait. */
function isPassing(error: ActionError): boolean {
  const isOutage = error.kind === 'unreachable' || (error instanceof GitLabError && error.fault.transient === true);
  return isOutage || error.kind === 'refused' || hasStatus(error, 401);
}
