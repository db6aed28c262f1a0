export interface Frame {
  readonly progress: number;
  readonly total?: number;
  readonly message?: string;
}

/** Where one call's frames go. A call without a progress token has none. */
export interface ProgressSink {
  /** The last value that an earlier round of the same call sent. */
  readonly resumeAfter?: number;
  send(frame: Frame): void | Promise<void>;
}
