import { type ProgressToken, specTypeSchemas } from '@modelcontextprotocol/server';
import type { Frame, ProgressSink } from '../../../../core/ports/progress-sink.js';
import type { CallContext } from '../../call-context.js';
import type { Peer } from '../../peer.js';

/** A client that does not answer pings delays each result that follows frames by this much. */
const PING_LIMIT_MS = 1000;

/** Sends one call's frames with the token that the client chose. */
export class FrameSink implements ProgressSink {
  lastProgress: number | undefined;
  private lastSend?: Promise<void>;

  constructor(
    private readonly context: CallContext,
    private readonly progressToken: ProgressToken,
    readonly resumeAfter?: number,
    private readonly notify?: Peer['notify'],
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
    const frame = { method: 'notifications/progress', params };
    return (this.lastSend = this.notify ? this.notify(frame) : this.context.mcpReq.notify(frame));
  }

  /**
   * An SDK 1.x client that reads a frame and the result at once handles the result first, and then rejects the frame
   * as unknown. Its answer to a ping proves that it has handled every frame before it.
   */
  async awaitReceipt(): Promise<void> {
    const { mcpReq } = this.context;
    if (!this.lastSend || mcpReq.signal.aborted) return;
    // The result goes out whatever happens here.
    await this.lastSend
      .then(() => mcpReq.send({ method: 'ping' }, specTypeSchemas.Result, { timeout: PING_LIMIT_MS }))
      .catch(() => {});
  }
}
