import type { Invocation } from '../call/hook.js';
import { isObject, type JsonObject } from '../common/json.js';
import { shorten } from '../common/text.js';
import type { Params } from '../action/input/param.js';

/** GitLab's commands grow with each release, so every line of their shape counts. `/usr/bin` does not. */
const COMMAND_LINE = /^ *\/[a-z_]+(?!\S)/i;

/** GitLab's own Markdown (multi-line quotes, front matter, math) moves where code blocks start and end. */
const BEYOND_COMMONMARK = /^ *(>>>|\$\$)|^(---|\+\+\+|;;;)/m;

/** On very long runs and very deep lists the parser's time grows with the square, so no line there counts as code. */
const TOO_TANGLED = /(?<![ \t`])[ \t`]{256}|^(?:[ \t]*(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){32}/m;

/** Unless the caller asked for quick actions, keeps them as text and says so. */
export async function keepCommandsAsText({ action, input, call }: Invocation): Promise<void> {
  if (!action.params.quick_actions || input.quick_actions === true) return;
  const commands = [...new Set(await disarmInput(input, action.params))];
  if (commands.length === 0) return;
  call.note(
    `Kept as text, not run: ${shorten(commands.join(', '), 200)}. To run quick actions, pass quick_actions: true.`,
  );
}

/** Rewrites, in place, each text of `input` in which GitLab would run a command. Returns the commands. */
async function disarmInput(input: JsonObject, params: Params): Promise<string[]> {
  const commands: string[] = [];
  for (const [name, value] of Object.entries(input)) {
    const spec = params[name]?.spec;
    const members = spec?.members ?? spec?.items?.spec.members;
    if (spec?.runsQuickActions && typeof value === 'string') {
      const disarmed = await disarm(value);
      input[name] = disarmed.text;
      for (const command of disarmed.commands) commands.push(command);
    } else if (members) {
      for (const child of [value].flat().filter(isObject)) commands.push(...new Set(await disarmInput(child, members)));
    }
  }
  return commands;
}

/** Wraps each command line in backticks. Lines in code blocks do not run, and stay as they are. */
export async function disarm(text: string): Promise<{ text: string; commands: string[] }> {
  // GitLab drops every carriage return before it looks for commands.
  const lines = text.replaceAll('\r', '').split('\n');
  if (!lines.some((line) => COMMAND_LINE.test(line))) return { text, commands: [] };

  const inCode = await codeLines(lines.join('\n'));
  const commands: string[] = [];
  const disarmed = lines.map((line, index) => {
    const command = inCode.has(index + 1) ? undefined : COMMAND_LINE.exec(line)?.[0].trim();
    if (!command) return line;
    commands.push(command);
    const indent = line.slice(0, line.indexOf('/'));
    return line.includes('`') ? `${indent}\`\` ${line.trim()} \`\`` : `${indent}\`${line.trim()}\``;
  });
  return { text: commands.length > 0 ? disarmed.join('\n') : text, commands };
}

async function codeLines(text: string): Promise<Set<number>> {
  if (TOO_TANGLED.test(text)) return new Set();
  const { Parser } = await import('commonmark');
  const lines = new Set<number>();
  // Blocks are all that matters here, and open links or tags make the inline pass quadratic.
  const walker = Object.assign(new Parser(), { processInlines() {} })
    .parse(text)
    .walker();
  for (let step = walker.next(); step; step = walker.next()) {
    if (step.node.type !== 'code_block') continue;
    const [[first], [last]] = step.node.sourcepos;
    for (let line = first; line <= last; line++) lines.add(line);
  }
  return isPlainCommonMark(text, lines) ? lines : new Set();
}

function isPlainCommonMark(text: string, inCode: Set<number>): boolean {
  // Front matter opens on the first line only; elsewhere `---` is a rule, and harmless.
  const start = text.trimStart();
  return !text.split('\n').some((line, index) => {
    const marker = BEYOND_COMMONMARK.exec(line);
    return marker && !inCode.has(index + 1) && (marker[1] !== undefined || start.startsWith(line));
  });
}
