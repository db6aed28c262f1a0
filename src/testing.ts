import type { INestApplicationContext } from '@nestjs/common';
import { bareRequest } from './adapters/host/action-request.js';
import { successResult } from './adapters/mcp/features/tools/tool-result.js';
import { tokenCaller } from './core/common/caller.js';
import { Catalog } from './core/action/catalog.js';
import { ActionError } from './core/common/errors.js';
import type { JsonObject } from './core/common/json.js';
import type { Dialogue } from './core/ports/dialogue.js';
import type { Frame } from './core/ports/progress-sink.js';
import { Runner } from './core/call/runner.js';

export interface TestCallOptions {
  /** The GitLab token. */
  readonly token?: string;
  /** The HTTP request, or as much of it as guards, hooks and request-scoped providers read, such as `{ user }`. */
  readonly request?: object;
  /** Confirms a destructive action. */
  readonly confirm?: boolean;
  /** The user's answers by field name; a wizard's summary is `confirmed`. A form with none of them is declined. */
  readonly answers?: JsonObject;
  /** Cancels the call, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onFrame?: (frame: Frame) => void;
}

export interface TestCallResult {
  readonly isError: boolean;
  /** What a model would read. */
  readonly text: string;
  /** The structured result. An error has none. */
  readonly data?: JsonObject;
  readonly frames: Frame[];
}

/** Runs an action of an initialised application as a client's call would: policy, input checks, guards, hooks and progress. */
export async function callAction(
  app: Pick<INestApplicationContext, 'get'>,
  actionId: string,
  params: JsonObject = {},
  { token = 'test-token', request, confirm = false, answers, signal, onFrame }: TestCallOptions = {},
): Promise<TestCallResult> {
  const frames: Frame[] = [];
  const send = (frame: Frame): void => {
    frames.push({ ...frame });
    onFrame?.(frame);
  };
  const action = await app.get(Catalog, { strict: false }).get(actionId);
  try {
    const outcome = await app.get(Runner, { strict: false }).run({
      action,
      params: JSON.parse(JSON.stringify(params)) as JsonObject,
      confirmed: confirm,
      caller: tokenCaller(token),
      request: request && { ...bareRequest(), ...request },
      signal: signal ?? new AbortController().signal,
      sink: { send },
      dialogue: scripted(answers),
    });
    const { content, structuredContent } = successResult(action, outcome);
    return {
      isError: false,
      text: (content[0] as { text: string }).text,
      data: structuredContent as JsonObject,
      frames,
    };
  } catch (error) {
    if (error instanceof ActionError) return { isError: true, text: error.message, frames };
    throw error;
  }
}

function scripted(answers: JsonObject | undefined): Dialogue {
  return {
    obstacle: answers ? undefined : 'This test gave no answers.',
    ask(_key, { fields }) {
      const given = Object.entries(answers ?? {}).filter(([name]) => Object.hasOwn(fields, name));
      return Promise.resolve(
        given.length > 0 ? { action: 'accept', content: Object.fromEntries(given) } : { action: 'decline' },
      );
    },
    conclude: () => Promise.resolve(),
  };
}
