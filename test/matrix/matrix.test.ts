import { gate } from '../gate/gate.js';

test('the bundled sessions pass on the whole matrix', async () => {
  const { code, stdout, report, rows } = await gate(['replay']);
  expect(code === 0 ? '' : stdout).toBe('');
  expect(report.cells).toHaveLength(30);
  expect(rows('pass')).toEqual(report.rows.map(({ id }: any) => id));
}, 600_000);
