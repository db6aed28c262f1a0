import type { ServerContext } from '@modelcontextprotocol/server';
import { Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import type { Action } from '../../../core/action/action.js';
import { Catalog } from '../../../core/action/catalog.js';
import { runningTools } from '../../../core/action/names.js';
import type { CallResult } from '../../../core/call/call-result.js';
import type { CallOrigin } from '../../../core/call/request.js';
import { Runner } from '../../../core/call/runner.js';
import { ActionError } from '../../../core/common/errors.js';
import type { JsonObject } from '../../../core/common/json.js';
import { Policy } from '../../../core/policy/policy.js';
import { CallSpan } from '../../telemetry/call-span.js';
import type { Peer } from '../peer.js';
import { throwAsProtocolError } from './protocol-errors.js';

export interface ReadResult extends CallResult {
  readonly action: Action;
}

/** Runs read actions for resources, prompts and completions, which give no more than the tools do. */
@Injectable()
export class Reads {
  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly runner: Runner,
    @Inject(CONFIG) private readonly config: Config,
  ) {}

  /** By the settings alone, so that a list neither waits for GitLab nor changes with earlier calls. */
  async isOn(named: string | Action): Promise<boolean> {
    const action = await this.find(named);
    return action !== undefined && (await this.policy.denial(action)) === undefined;
  }

  /** Takes an id, or an action that has no tool. Throws as the runner does. */
  async run(named: string | Action, params: JsonObject, origin: CallOrigin): Promise<ReadResult> {
    const action = await this.find(named);
    if (!action)
      throw new ActionError('refused', `This server does not offer ${typeof named === 'string' ? named : named.id}.`);
    this.policy.checkLengths(action, params);
    const onlyReads = 'A resource, prompt or completion only reads.';
    return { action, ...(await this.runner.run({ action, params, onlyReads, ...origin })) };
  }

  private async find(named: string | Action): Promise<Action | undefined> {
    if (typeof named !== 'string') return this.catalog.isSelected(named) ? named : undefined;
    const hasNoTool = this.config.toolSurface === 'dynamic' && !runningTools(this.config).execute;
    return hasNoTool ? undefined : this.catalog.findListed(named);
  }
}

/** Answers a request inside its span, and turns an `ActionError` into the protocol's. */
export function answering<Result>(
  context: ServerContext,
  { caller, request }: Peer,
  answer: (origin: CallOrigin) => Promise<Result>,
): Promise<Result> {
  const { method, _meta, signal } = context.mcpReq;
  const span = new CallSpan(method, _meta, request?.headers);
  return span.during(() => answer({ caller, request, signal, ...span.origin }).catch(throwAsProtocolError));
}
