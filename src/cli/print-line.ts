/** GitLab's words must not steer the terminal. */
export function printLine(text: string): void {
  process.stdout.write(`${text.replace(/\p{Cc}/gu, ' ')}\n`);
}
