/** What it takes to follow a cancel. An `AbortSignal` is one. */
export interface CancelSignal {
  readonly aborted: boolean;
  readonly reason: unknown;
  throwIfAborted(): void;
  addEventListener(type: 'abort', listener: () => void): void;
  removeEventListener(type: 'abort', listener: () => void): void;
}

/** Named as an `AbortController` names its own reason, which is how an application's code knows a cancel. */
const CANCELLED = Object.assign(new Error('The call was cancelled.'), { name: 'AbortError' });

/**
 * An `AbortController` and its signal in one. Node's own are native objects, and two of them took a tenth of a plain
 * call's CPU time, so one is made only for code that asks for it.
 */
export class Cancellation implements CancelSignal {
  aborted = false;
  reason: unknown;
  private listeners?: Set<() => void>;
  private controller?: AbortController;

  get abortSignal(): AbortSignal {
    if (!this.controller) {
      this.controller = new AbortController();
      if (this.aborted) this.controller.abort(this.reason);
    }
    return this.controller.signal;
  }

  abort(reason: unknown = CANCELLED): void {
    if (this.aborted) return;
    this.aborted = true;
    this.reason = reason;
    this.controller?.abort(reason);
    this.listeners?.forEach((listener) => listener());
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }

  addEventListener(_type: 'abort', listener: () => void): void {
    (this.listeners ??= new Set()).add(listener);
  }

  removeEventListener(_type: 'abort', listener: () => void): void {
    this.listeners?.delete(listener);
  }
}
