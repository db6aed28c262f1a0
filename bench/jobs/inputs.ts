// What the benchmark's own jobs work on, beside the demo's company.

const lines = (length: number, line: (number: number) => string): string =>
  Array.from({ length }, (_, index) => `${line(index + 1)}\n`).join('');

export const LONG_FILE = {
  path: 'locales/en.yml',
  text: lines(2000, (n) =>
    n === 1234 ? 'order_sent: You will recieve an email.' : `message_${n}: The text of message ${n}, for the customer.`,
  ),
};

const SOURCE_NAMES = ['refunds', 'refund-rules', 'refund-mail', 'returns', 'return-labels', 'stock'];

/** Six new files of 30 lines. Four of them have a line that was left from debugging. */
export const PROPOSAL = {
  iid: 11,
  files: Object.fromEntries(
    SOURCE_NAMES.map((name, index) => [
      `src/${name}.ts`,
      lines(30, (n) =>
        index < 4 && n === 5 + index * 6
          ? `console.log('${name}', step${n - 1});`
          : `export const step${n} = (order: Order) => applyRule(order, RULES[${n}]);`,
      ),
    ]),
  ),
};

export const BUILDS = {
  folder: 'dist',
  names: ['linux-x64', 'linux-arm64', 'macos-arm64', 'windows-x64'].map((system) => `shop-${system}.tar.gz`),
  bytes: 512 * 1024,
};
