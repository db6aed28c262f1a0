import type { ClientRequest, IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { unlessAborted } from '../../core/common/abort.js';
import type { CancelSignal } from '../../core/common/cancellation.js';
import { messageOf } from '../../core/common/errors.js';
import type { Clock } from '../../core/ports/clock.js';
import type { Upload } from '../../core/ports/gitlab.js';
import { keepReadingAfterFailedWrite } from './early-answer.js';
import { inflate, LARGE_TEXT_BYTES, LargeTextTurn } from './large-texts.js';

/** How far an exchange had come. Only while `connecting` is it certain that the server saw nothing. */
export type Stage = 'connecting' | 'waiting' | 'reading';

/** The connection failed, broke or fell silent. */
export class NetworkFault extends Error {
  constructor(
    readonly stage: Stage,
    message: string,
    readonly code = '',
  ) {
    super(message);
  }
}

const CONNECT_LIMIT_MS = 10_000;

/** One request and its reply, ended by a cancel or by silence. */
export class RoundTrip {
  /** The bytes of the upload that have not been handed to the connection. */
  unsent = 0;

  private stage: Stage = 'connecting';
  private lastActivity: number;
  private stopTimer: () => void;
  private response?: IncomingMessage;
  private failure?: Error;
  private ended = false;
  /** Fails whichever of `send` and `text` is awaited. */
  private reject?: (error: Error) => void;
  private resumeUpload?: () => void;
  private awaitsTurn = false;
  private turn?: LargeTextTurn;
  // Bound: V8 takes an arrow assigned to a property for long-lived, and keeps the reply until a full collection.
  private readonly onAbort = this.cancel.bind(this);
  private readonly onError = this.broke.bind(this);

  constructor(
    private readonly request: ClientRequest,
    private readonly signal: CancelSignal,
    private readonly clock: Clock,
    private readonly silenceLimitMs: number,
  ) {
    this.lastActivity = clock.now();
    this.stopTimer = clock.after(CONNECT_LIMIT_MS, () => this.checkSilence());
    signal.addEventListener('abort', this.onAbort);
    request.on('error', this.onError);
    request.on('socket', (socket) => this.awaitConnection(socket));
    request.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) this.fail(new NetworkFault('connecting', `the proxy answered ${statusCode}`, 'EPROXY'));
    });
  }

  /** Resolves with the reply's head, which may come before an upload is over. */
  send(body?: string | Upload): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      this.reject = reject;
      this.request.on('response', (response) => {
        this.response = response.on('error', this.onError);
        this.stage = 'reading';
        this.lastActivity = this.clock.now();
        resolve(response);
      });
      if (typeof body === 'object') this.upload(body).catch((error: Error) => this.fail(error));
      else this.request.end(body);
    });
  }

  /** The reply's whole body, or `undefined` if it has more than `limit` bytes, as sent or once inflated. */
  async text(response: IncomingMessage, limit: number): Promise<string | undefined> {
    try {
      const bytes = await this.bytes(response, limit);
      const isGzip = bytes?.length && /^(x-)?gzip$/i.test(response.headers['content-encoding'] ?? '');
      return (isGzip ? await this.inflated(bytes, limit) : bytes)?.toString();
    } finally {
      this.turn?.end();
    }
  }

  private async inflated(bytes: Buffer, limit: number): Promise<Buffer | undefined> {
    try {
      return await inflate(bytes, limit, () => unlessAborted(this.signal, () => this.takeTurn()));
    } catch (error) {
      this.signal.throwIfAborted();
      throw new NetworkFault('reading', `damaged gzip: ${messageOf(error)}`);
    }
  }

  private bytes(response: IncomingMessage, limit: number): Promise<Buffer | undefined> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.reject = reject;
      const chunks: Buffer[] = [];
      let size = 0;
      const finish = (bytes?: Buffer): void => {
        this.end();
        resolve(bytes);
      };
      response.on('data', (chunk: Buffer) => {
        this.lastActivity = this.clock.now();
        const wasSmall = size <= LARGE_TEXT_BYTES;
        if ((size += chunk.length) > limit) return finish();
        chunks.push(chunk);
        if (wasSmall && size > LARGE_TEXT_BYTES) this.awaitTurn(response);
      });
      response.on('end', () => finish(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)));
    });
  }

  async *chunks(response: IncomingMessage): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of response) {
        this.lastActivity = this.clock.now();
        yield chunk as Buffer;
      }
    } catch (error) {
      this.failure ??= this.faultOf(error as Error);
    } finally {
      this.end();
    }
    if (this.failure) throw this.failure;
  }

  /** Leaves the connection to its pool if both sides had their say, and closes it otherwise. */
  end(): void {
    if (this.ended) return;
    this.ended = true;
    this.stopTimer();
    this.signal.removeEventListener('abort', this.onAbort);
    if (!this.response?.readableEnded || this.unsent > 0 || this.request.writableLength > 0) this.request.destroy();
    this.resumeUpload?.();
  }

  /** The reply waits in its connection meanwhile. */
  private awaitTurn(response: IncomingMessage): void {
    response.pause();
    this.awaitsTurn = true;
    void this.takeTurn().then(() => {
      if (this.ended) return;
      this.awaitsTurn = false;
      this.lastActivity = this.clock.now();
      response.resume();
    });
  }

  private takeTurn(): Promise<void> {
    return (this.turn ??= new LargeTextTurn()).take();
  }

  private cancel(): void {
    this.fail(this.signal.reason as Error);
  }

  private broke(error: Error): void {
    // A server that hangs up after a whole reply, as it may during an upload, has still answered.
    if (!this.response?.complete) this.fail(this.faultOf(error));
  }

  private faultOf({ message, code }: NodeJS.ErrnoException): NetworkFault {
    return new NetworkFault(this.stage, message, code);
  }

  private fail(error: Error): void {
    if (this.ended) return;
    this.failure = error;
    this.end();
    this.reject?.(error);
  }

  private async upload(upload: Upload): Promise<void> {
    this.unsent = upload.length;
    this.request.on('socket', keepReadingAfterFailedWrite);
    // Nothing is read, and so no progress reported, until there is a connection to take it.
    await new Promise<void>((resume) => (this.resumeUpload = resume));
    if (this.ended) return;
    for await (const chunk of upload.open()) {
      if (this.response || this.ended) return;
      this.unsent -= chunk.length;
      await new Promise<void>((resume) => {
        this.resumeUpload = resume;
        this.request.write(chunk, () => resume());
      });
      if (this.unsent > 0 && (this.response || this.ended)) return;
      this.lastActivity = this.clock.now();
    }
    this.request.end();
  }

  private awaitConnection(socket: Socket | TLSSocket): void {
    const connected = (): void => {
      if (this.stage === 'connecting') this.stage = 'waiting';
      this.resumeUpload?.();
    };
    // alpnProtocol is null until the TLS handshake is over.
    if ('alpnProtocol' in socket && socket.alpnProtocol === null) socket.once('secureConnect', connected);
    else if (socket.connecting) socket.once('connect', connected);
    else connected();
  }

  private checkSilence(): void {
    // While bytes wait for us to take them, the silence is ours.
    if (this.response?.readableLength || this.awaitsTurn) this.lastActivity = this.clock.now();
    const limit = this.stage === 'connecting' ? CONNECT_LIMIT_MS : this.silenceLimitMs;
    const left = this.stage === 'connecting' ? 0 : this.lastActivity + limit - this.clock.now();
    if (left > 0) this.stopTimer = this.clock.after(left, () => this.checkSilence());
    else this.fail(new NetworkFault(this.stage, `silent for ${limit / 1000} s`, 'ETIMEDOUT'));
  }
}
