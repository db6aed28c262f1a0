/** Names the tests that were skipped for want of a program (see programs.ts). In CI any skip fails the run. */
export default class SkipReporter {
  #error;

  onRunComplete(_contexts, { testResults }) {
    const skipped = testResults
      .flatMap((file) => file.testResults)
      .filter(({ status }) => status === 'pending' || status === 'todo')
      .map(({ fullName }) => fullName);
    const isCi = process.env.CI === 'true';
    const named = isCi ? skipped : skipped.filter((name) => name.includes('[needs '));
    if (named.length === 0) return;
    const heading = isCi ? 'Skipped, which fails the run since CI=true:' : 'Skipped for want of a program:';
    process.stderr.write(`\n${[heading, ...named].join('\n  ')}\n`);
    if (isCi) this.#error = new Error('Tests were skipped.');
  }

  getLastError() {
    return this.#error;
  }
}
