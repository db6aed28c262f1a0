import { run } from './process.js';

/** Each line of `doctor` by its check. No secret that the tests use may show. */
export async function doctor(env: Record<string, string>, args: string[] = []) {
  const { code, output } = await run(['doctor', ...args], env);
  expect(output).not.toMatch(/glpat|gloas|hunter2|s3cret/);
  const lines = [...output.matchAll(/^(\w+) +(\w+) +(.*)$/gm)];
  return { code, ...Object.fromEntries(lines.map(([, verdict, name, rest]) => [name, `${verdict} ${rest}`])) };
}
