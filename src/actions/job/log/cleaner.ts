/* eslint-disable no-control-regex -- terminal codes are this file's subject */
import { cutAt, SecretMask } from '../../../core/action/index.js';

export interface LogLine {
  /** From 1. Every action that names a log line counts this way. */
  readonly number: number;
  readonly text: string;
  /** The runner's section that began last, such as `step_script`. Sections that a script opens do not count. */
  readonly phase: string;
  /** Of a line that is cut: its last words. */
  readonly end?: string;
  /** Of a line that is cut: the text that is searched for, with what surrounds it. */
  readonly found?: string;
}

export const MAX_LINE_LENGTH = 4000;

/** Of an endless line we hold the start, with room for its colour codes, and a window that moves along the rest. */
const HELD_START = 32_768;
const WINDOW_OVERLAP = 20_000;
/** A secret that a window's edge divides is not recognised, so the text there is left to the window beside it. */
const EDGES = { start: 8192, end: 600 };
const PART_LENGTH = 200;

/** Time, stream, and a space or the `+` that joins the line to the one before. */
const PREFIX = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z [\da-f]{2}[OE][ +]/y;
const PREFIX_LENGTH = 32;
const BREAK = /[\r\n]/g;
const MARKER = /section_(start|end):\d{1,12}:([\w.-]{1,100})(?:\[[^\]]{0,100}\])?(?=\x1b|$)/g;
const MARKER_LENGTH = 256;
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
  /** Once the piece has grown too long: its start, and a match in the part that is no longer held. */
  private overflow?: { readonly start: string; readonly found?: string };
  /** The last piece of this line that had text. */
  private shown = '';
  /** What is known of that piece's rest, if `shown` is only its start. */
  private shownRest?: Pick<LogLine, 'end' | 'found'>;
  private keepsBlank = false;

  /** `wanted`, in lower case, is looked for in the lines that are cut. */
  constructor(
    private readonly onLine: (line: LogLine) => void,
    private readonly wanted?: string,
  ) {}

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
      if (this.piece.length > HELD_START + WINDOW_OVERLAP) this.moveWindow();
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

  private moveWindow(): void {
    const { piece, overflow } = this;
    const found = overflow?.found ?? (this.wanted && this.find(readWindow(piece, !overflow).slice(0, -EDGES.end)));
    this.overflow = { start: overflow?.start ?? `${cutAt(piece, HELD_START)}…`, found };
    this.piece = piece.slice(-WINDOW_OVERLAP);
  }

  private find(text: string): string | undefined {
    if (!this.wanted) return undefined;
    const at = text.toLowerCase().indexOf(this.wanted);
    return at < 0 ? undefined : partOf(text, at - PART_LENGTH, at + Math.min(this.wanted.length, 1000) + PART_LENGTH);
  }

  private endPiece(): void {
    const { piece } = this;
    this.piece = '';
    let from = 0;
    for (const marker of piece.includes('section_') ? piece.matchAll(MARKER) : []) {
      // How much more of an endless line is held depends on the chunks.
      if (this.overflow && marker.index < piece.length - MARKER_LENGTH) continue;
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
    const { overflow } = this;
    this.overflow = undefined;
    const text = (overflow?.start ?? raw).replace(TERMINAL_CODE, '').trimEnd();
    if (!text) return;
    this.shown = text;
    this.shownRest = overflow && this.restOf(readWindow(raw, false).trimEnd(), overflow.found);
  }

  private restOf(text: string, found = this.find(text)): Pick<LogLine, 'end' | 'found'> {
    return { end: partOf(text, text.length - PART_LENGTH, text.length), found };
  }

  private endLine(): void {
    this.endPiece();
    this.emit();
  }

  private emit(): void {
    if (!this.shown && !this.keepsBlank) return;
    // Masked before it is cut: half a secret would not be recognised.
    const masked = this.secrets.apply(this.shown);
    const isCut = masked.length > MAX_LINE_LENGTH;
    const text = isCut ? `${cutAt(masked, MAX_LINE_LENGTH)}… [line cut]` : masked;
    const rest = this.shownRest ?? (isCut ? this.restOf(masked) : undefined);
    this.shown = '';
    this.shownRest = undefined;
    const line = { number: ++this.count, text, phase: this.phase };
    this.onLine(rest ? { ...line, ...rest } : line);
  }
}

/** A window of an endless line as a person would see it. */
function readWindow(raw: string, isFirst: boolean): string {
  const read = (text: string): string => new SecretMask().apply(text.replace(TERMINAL_CODE, ''));
  return read(raw).slice(isFirst ? 0 : read(raw.slice(0, EDGES.start)).length);
}

/** A copy, since a slice would keep the whole line in memory, and of whole characters. */
function partOf(text: string, from: number, to: number): string {
  return Buffer.from(cutAt(text, to).slice(cutAt(text, Math.max(0, from)).length)).toString();
}
