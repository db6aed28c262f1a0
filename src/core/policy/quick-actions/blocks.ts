// Where Markdown is beyond doubt. From 16.7 on, GitLab looks for commands only in top-level paragraphs.
//
// This is no parser. A fence at the margin ends every list and quote, so it can only fail to open a code block if a
// top-level fence, HTML block or multi-line quote is still open. Those three are followed as long as every reading of
// them ends on the same line. After the first that is in doubt, nothing is vouched for.

/** Lines `first` to `last`, of which none is part of a top-level paragraph. */
export interface Block {
  readonly first: number;
  readonly last: number;
  readonly isCode: boolean;
}

const OPENER = /^\ufeff? {0,3}(?:```|~~~|>>>|<)/;
const FENCE = /^(\ufeff? {0,3})(`{3,}(?![^`]*`)|~{3,})/;
const CLOSING_FENCE = /^([ \t]*)(`{3,}|~{3,})[ \t]*$/;
const BLANK = /^[ \t]*$/;

/** HTML that goes on past blank lines. */
const RAW_HTML = /^\ufeff? {0,3}<(?:[!?]|script|pre|style|textarea)/i;
const ONE_LINE_COMMENT = /^ {0,3}<!(?=--)[^]*-->/;
const BLOCK_TAG = /^<\/?(?:details|summary|div|table|p)[ >]/;

/** The text of a list item, which takes in the plain lines right below it. */
const ITEM = /^(?:[-*+]|1[.)]) (?:\[[ xX]\] )?\p{L}/u;
const ITEM_GOES_ON = /^(?:\d{1,9}[.)] \p{L}|[\p{L}/])/u;

/** In the order of the text. */
export function* certainBlocks(lines: readonly string[]): Generator<Block> {
  for (let first = 0; first < lines.length; first++) {
    const line = lines[first] ?? '';
    if (!line || !(OPENER.test(line) || ITEM.test(line))) continue;
    const last = lastLineOf(lines, first, line);
    if (last === undefined) return;
    const isCode = FENCE.exec(line)?.[1] === '';
    if (last > first && (isCode || ITEM.test(line) || /^(>>>|<!--)/.test(line) || BLOCK_TAG.test(line)))
      yield { first, last, isCode };
    first = last;
  }
}

/** `undefined` where it is in doubt. */
function lastLineOf(lines: readonly string[], first: number, line: string): number | undefined {
  if (ITEM.test(line)) return next(lines, first, (below) => !ITEM_GOES_ON.test(below)) - 1;
  const [, indent = '', fence] = FENCE.exec(line) ?? [];
  if (fence) return endOfFence(lines, first, indent, fence);
  const mark = line.trimStart()[0];
  if (mark === '>') return endOfQuote(lines, first);
  // Backticks that are no fence are inline code.
  if (mark === '`' || ONE_LINE_COMMENT.test(line)) return first;
  if (line.startsWith('<!--')) return next(lines, first, (below) => below.includes('-->'));
  if (RAW_HTML.test(line)) return undefined;

  // Other HTML ends at a blank line. If it may be a paragraph instead, nothing in it may open another block.
  const isHtml = BLOCK_TAG.test(line);
  const end = next(lines, first, (below) => BLANK.test(below) || (!isHtml && outlastsBlankLine(below)));
  return BLANK.test(lines[end] ?? '') ? end - 1 : undefined;
}

function outlastsBlankLine(line: string): boolean {
  return /^ {0,3}(?:```|~~~|>>>)/.test(line) || (RAW_HTML.test(line) && !ONE_LINE_COMMENT.test(line));
}

function endOfFence(lines: readonly string[], first: number, indent: string, fence: string): number | undefined {
  for (let index = first + 1; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const [, closingIndent = '', closing] = CLOSING_FENCE.exec(line) ?? [];
    const mayClose = closing?.startsWith(fence);
    if (indent === '') {
      if (mayClose && /^ {0,3}$/.test(closingIndent)) return index;
    } else if (mayClose) {
      // An indented fence may be in a list item, where other lines would end it than at the top level.
      return closingIndent === indent ? index : undefined;
    } else if (!line.startsWith(indent) && !BLANK.test(line)) return undefined;
    // Until 16.10, quotes were rewritten before code blocks were known.
    if (line.trim() === '>>>') return undefined;
  }
  return lines.length;
}

/** Only the form that every version takes: between blank lines, with no other block inside. */
function endOfQuote(lines: readonly string[], first: number): number | undefined {
  const last = next(lines, first, (below) => OPENER.test(below));
  const isPlain = lines[first] === '>>>' && lines[last] === '>>>' && !lines[first - 1] && !lines[last + 1];
  return isPlain ? last : undefined;
}

/** The first line below `first` that passes the test, or the number of lines. */
function next(lines: readonly string[], first: number, test: (line: string) => boolean): number {
  let index = first + 1;
  while (index < lines.length && !test(lines[index] ?? '')) index++;
  return index;
}
