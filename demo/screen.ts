import type { Progress } from '@modelcontextprotocol/sdk/types.js';

/** Leaves room for the longest message in 80 columns. */
const BAR_WIDTH = 16;

/** Draws live bars on a terminal, and plain lines anywhere else. */
export class Screen {
  private barIsOpen = false;

  constructor(private readonly output: NodeJS.WriteStream) {}

  title(text: string): void {
    this.line(`\n${this.output.isTTY ? `\x1b[1m${text}\x1b[0m` : text}`);
  }

  say(text: string): void {
    this.line(text.replace(/^(?=.)/gm, '  '));
  }

  frame({ progress, total, message = '' }: Progress): void {
    if (!this.output.isTTY) return this.say(`[${total === undefined ? progress : `${progress}/${total}`}] ${message}`);
    this.output.cursorTo(0);
    this.output.write(`  ${bar(progress, total)} ${message}`.slice(0, this.output.columns - 1));
    this.output.clearLine(1);
    this.barIsOpen = true;
  }

  private line(text: string): void {
    this.output.write(`${this.barIsOpen ? '\n' : ''}${text}\n`);
    this.barIsOpen = false;
  }
}

/** With no total, a block moves along the bar to show that the call is alive. */
function bar(progress: number, total: number | undefined): string {
  if (total === undefined) return `${('░'.repeat((progress * 2) % BAR_WIDTH) + '██').padEnd(BAR_WIDTH, '░')}     `;
  const share = total === 0 ? 1 : progress / total;
  return `${'█'.repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░')} ${`${Math.floor(share * 100)}%`.padStart(4)}`;
}
