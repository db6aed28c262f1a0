import { ActionError } from '../../common/errors.js';
import { type Block, certainBlocks } from './blocks.js';
import { commandOn, isKnown } from './commands.js';
import { linesFoundByRegex } from './regex-extractor.js';

/** GitLab's default for a description or a note. */
const MAX_BYTES = 1024 * 1024;
const MAX_COMMAND_LINES = 50_000;

export interface Disarmed {
  readonly text: string;
  /** Those of the lines that were wrapped in backticks, each once. */
  readonly commands: string[];
  /** Code blocks were indented by a space, which leaves their content as it is. */
  readonly indented: boolean;
}

/** `block` is the one that holds the line, where that is certain. */
type CommandVisitor = (line: string, command: string, block: Block | undefined, index: number) => void;

export function refuseIfTooLong(text: string, name = 'The text'): void {
  const bytes = Buffer.byteLength(text);
  if (bytes <= MAX_BYTES) return;
  throw new ActionError(
    'input',
    `${name} is too long: it has ${bytes} bytes, and GitLab's limit is ${MAX_BYTES}. Shorten it, or attach it with project.upload.`,
  );
}

/** Rewrites the text so that no GitLab from 16.0 on runs a command in it. `stored` is the text that it replaces. */
export function disarm(text: string, stored = ''): Disarmed {
  refuseIfTooLong(text);
  const wasOutsideCode = new Map<string, boolean>();
  visitCommands(linesOf(stored), (line, _, block) => {
    if (!wasOutsideCode.get(line)) wasOutsideCode.set(line, !block?.isCode);
  });
  // GitLab removes the commands that it knows from a text. What it left standing, and we do not know, is prose.
  const isProse = (line: string): boolean => wasOutsideCode.get(line) === true && !isKnown(commandOn(line) ?? '');

  const lines = linesOf(text);
  const wrapped: number[] = [];
  const inOtherBlocks: number[] = [];
  const codeBlocks = new Set<Block>();
  visitCommands(lines, (line, _, block, index) => {
    if (block?.isCode) codeBlocks.add(block);
    else if (!isProse(line)) (block && wasOutsideCode.has(line) ? inOtherBlocks : wrapped).push(index);
  });

  const commands = new Set<string>();
  for (const index of wrapped) commands.add(wrap(lines, index));
  const isAnyLeft = codeBlocks.size > 0 || inOtherBlocks.length > 0;
  const isExposed = isAnyLeft && isFoundByRegex(lines.join('\n'), stored.replaceAll('\r', ''), isProse);
  if (isExposed) {
    for (const index of inOtherBlocks) commands.add(wrap(lines, index));
    for (const block of codeBlocks) indent(lines, block);
  }
  return {
    text: commands.size > 0 || isExposed ? lines.join('\n') : text,
    commands: [...commands],
    indented: isExposed && codeBlocks.size > 0,
  };
}

/**
 * The commands in the text, each once. Those in code blocks count too: GitLab reads a description again after it has
 * removed commands, and by then the blocks may have moved.
 */
export function commandsIn(text: string): string[] {
  const commands = new Set<string>();
  visitCommands(linesOf(text), (_, command) => commands.add(command));
  return [...commands];
}

/** None, if none can hold a command. GitLab drops every carriage return before it looks. */
function linesOf(text: string): string[] {
  const plain = text.replaceAll('\r', '');
  return plain.startsWith('/') || plain.includes('\n/') ? plain.split('\n') : [];
}

function visitCommands(lines: readonly string[], visit: CommandVisitor): void {
  const blocks = certainBlocks(lines);
  let block = blocks.next().value as Block | undefined;
  let count = 0;
  lines.forEach((line, index) => {
    const command = commandOn(line);
    if (!command) return;
    if (++count > MAX_COMMAND_LINES) {
      const problem = `The text, or the one that it replaces, has over ${MAX_COMMAND_LINES} lines that look like quick actions.`;
      throw new ActionError('input', `${problem} Attach it with project.upload.`);
    }
    while (block && block.last < index) block = blocks.next().value as Block | undefined;
    visit(line.trimEnd(), command, block && block.first < index ? block : undefined, index);
  });
}

/** A GitLab that has stored a line which the regular expression finds does not use that expression. */
function isFoundByRegex(text: string, stored: string, isProse: (line: string) => boolean): boolean {
  let foundBefore: Set<string> | undefined;
  for (const line of linesFoundByRegex(text)) {
    if (!isProse(line) && !(foundBefore ??= new Set(linesFoundByRegex(stored))).has(line)) return true;
  }
  return false;
}

/** Returns the line's command. */
function wrap(lines: string[], index: number): string {
  const line = lines[index]?.trimEnd() ?? '';
  lines[index] = line.includes('`') ? `\`\` ${line} \`\`` : `\`${line}\``;
  return commandOn(line) ?? line;
}

/** Markdown takes as many spaces off each line as the fence is indented by, and commands run only at the margin. */
function indent(lines: string[], { first, last }: Block): void {
  for (let index = first; index <= last; index++) {
    const line = lines[index];
    // A fence that is indented by four closes nothing.
    if (line && (index < last || !line.startsWith(' '))) lines[index] = ` ${line}`;
  }
}
