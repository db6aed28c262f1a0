/* eslint-disable no-control-regex -- terminal codes are this file's subject */
import { cutAt, SecretMask } from '../../../core/action/index.js';

export interface LogLine {
  /** From 1. Every action that names a log line counts this way. */
  readonly number: number;
  readonly text: string;
  /** The runner's section that began last, such as `step_script`. Sections that a script opens do not count. */
  readonly phase: string;
}

export const MAX_LINE_LENGTH = 4000;

/** Of an endless line we hold the start, with room for its colour codes, and the end, where a marker may be. */
const HELD_START = 32_768;
const HELD_END = 256;

/** Time, stream, and a space or the `+` that joins the line to the one before. */
const PREFIX = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z [\da-f]{2}[OE][ +]/y;
const PREFIX_LENGTH = 32;
const BREAK = /[\r\n]/g;
const MARKER = /section_(start|end):\d{1,12}:([\w.-]{1,100})(?:\[[^\]]{0,100}\])?(?=\x1b|$)/g;
const RUNNER_SECTION =
  /^(resolve_secrets|prepare_(executor|script)|get_sources|(restore|archive)_cache\w*|(down|up)load_artifacts\w*|step_(script|release|run)|(build|after)_script|cleanup_file_variables)$/;
/** Colours and cursor moves, titles and links, two-character escapes, and lone control characters but the tab. */
const TERMINAL_CODE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])|[\x00-\x08\x0b-\x1f\x7f]/g;

/**
 * Turns a raw job log, in chunks of any size, into the lines that a person would see: without timestamps, section
 * markers, redrawn text, terminal codes or secrets. Its memory does not grow with the log or with a line.
 */
export class LogCleaner {
  count = 0;

  private readonly secrets = new SecretMask();
  private phase = '';
  /** The start of a raw line, while it is too short to tell whether it has a prefix. */
  private undecided = '';
  private atLineStart = true;
  /** Raw text since the last carriage return or line end. */
  private piece = '';
  /** The last piece of this line that had text. */
  private shown = '';
  private keepsBlank = false;

  constructor(private readonly onLine: (line: LogLine) => void) {}

  write(chunk: string): void {
    this.scan(this.undecided + chunk, false);
  }

  end(): void {
    this.scan(this.undecided, true);
    this.endLine();
  }

  private scan(text: string, isLast: boolean): void {
    let at = 0;
    while (at < text.length) {
      if (this.atLineStart) {
        if (!isLast && text.length - at < PREFIX_LENGTH) break;
        at = this.startRawLine(text, at);
      }
      BREAK.lastIndex = at;
      const end = BREAK.test(text) ? BREAK.lastIndex - 1 : text.length;
      this.piece += text.slice(at, end);
      if (this.piece.length > HELD_START + HELD_END)
        this.piece = `${this.piece.slice(0, HELD_START)}\0${this.piece.slice(-HELD_END)}`;
      if (text[end] === '\r') this.endPiece();
      else if (text[end] === '\n') this.atLineStart = true;
      at = end + 1;
    }
    this.undecided = text.slice(at);
  }

  /** Returns where its text starts. Only now is it known whether the line before has ended. */
  private startRawLine(text: string, at: number): number {
    PREFIX.lastIndex = at;
    const hasPrefix = PREFIX.test(text);
    if (!hasPrefix || text[at + PREFIX_LENGTH - 1] !== '+') {
      this.endLine();
      this.keepsBlank = true;
    }
    this.atLineStart = false;
    return hasPrefix ? at + PREFIX_LENGTH : at;
  }

  private endPiece(): void {
    const { piece } = this;
    this.piece = '';
    let from = 0;
    for (const marker of piece.includes('section_') ? piece.matchAll(MARKER) : []) {
      const [whole, edge, name = ''] = marker;
      // Output without a final newline must not be drawn over by the next section's title.
      this.draw(piece.slice(from, marker.index));
      this.keepsBlank = false;
      this.emit();
      if (edge === 'start' && RUNNER_SECTION.test(name)) this.phase = name;
      from = marker.index + whole.length;
    }
    this.draw(piece.slice(from));
  }

  private draw(raw: string): void {
    const isCut = raw.length > HELD_START;
    const text = (isCut ? `${cutAt(raw, HELD_START - 1)}…` : raw).replace(TERMINAL_CODE, '').trimEnd();
    if (text) this.shown = text;
  }

  private endLine(): void {
    this.endPiece();
    this.emit();
  }

  private emit(): void {
    if (!this.shown && !this.keepsBlank) return;
    // Masked before it is cut: half a secret would not be recognised.
    const masked = this.secrets.apply(this.shown);
    const text = masked.length > MAX_LINE_LENGTH ? `${cutAt(masked, MAX_LINE_LENGTH)}… [line cut]` : masked;
    this.shown = '';
    this.onLine({ number: ++this.count, text, phase: this.phase });
  }
}
