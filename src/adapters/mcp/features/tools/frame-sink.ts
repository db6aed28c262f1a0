import type { ProgressToken, ServerContext } from '@modelcontextprotocol/server';
import type { Frame, ProgressSink } from '../../../../core/ports/progress-sink.js';

/** A client that does not answer pings delays each result that follows frames by this much. */
const PING_LIMIT_MS = 1000;

/** Sends one call's frames with the token that the client chose. */
export class FrameSink implements ProgressSink {
  lastProgress: number | undefined;
  private lastSend?: Promise<void>;

  constructor(
    private readonly context: ServerContext,
    private readonly progressToken: ProgressToken,
    readonly resumeAfter?: number,
    private readonly notify = context.mcpReq.notify,
  ) {
    this.lastProgress = resumeAfter;
  }

  send({ progress, total, message }: Frame): Promise<void> {
    this.lastProgress = progress;
    const params = {
      progressToken: this.progressToken,
      progress,
      ...(total !== undefined && { total }),
      ...(message !== undefined && { message }),
    };
    return (this.lastSend = this.notify({ method: 'notifications/progress', params }));
  }

  /**
   * An SDK 1.x client that reads a frame and the result at once handles the result first, and then rejects the frame
   * as unknown. Its answer to a ping proves that it has handled every frame before it.
   */
  async awaitReceipt(): Promise<void> {
    const { signal, send } = this.context.mcpReq;
    if (!this.lastSend || signal.aborted) return;
    // The result goes out whatever happens here.
    await this.lastSend.then(() => send({ method: 'ping' }, { timeout: PING_LIMIT_MS })).catch(() => {});
  }
}
