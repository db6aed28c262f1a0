import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { CALLS_PER_REVISION, type Tool } from '../check/probe.js';
import { distinct } from '../common/lists.js';
import { printable } from '../report/escape.js';
import { type Plan, planOf } from '../run/plan.js';
import { jsonObject, type JudgingFlags, judgingOf, repeated, runAndReport, withJudging } from './options.js';
import { requiredServersOf, type ServerFlags, withLaunch, withUpstream } from './servers.js';

export function warnOfCalls({ tools, servers, revisions }: Plan): void {
  const times = CALLS_PER_REVISION * revisions.length * servers.length;
  const names = tools.map(({ label }) => printable(label)).join(', ');
  console.log(
    `This calls ${tools.length > 1 ? 'each of ' : ''}${names} up to ${times} times, several at once, and more often if it runs ` +
      'as a task, if a cancel needs a second look, or if those calls disturb each other.\nWhatever a tool does, it will do that often.',
  );
}

export function checkCommand(command: Command, finish: (code: number) => void): void {
  // --args and --answers belong to the --tool before them. Before the first, they hold for all.
  const shared: Partial<Tool> = {};
  const given: (Partial<Tool> & { name: string })[] = [];
  const forTool = (key: 'arguments' | 'answers') => (text: string) =>
    ((given.at(-1) ?? shared)[key] = jsonObject(text));
  command
    .description('call tools of any server several times, and judge their frames by the rules')
    .usage('--tool <name> [options] [--url <url>] [--launch <command>] [-- <command> [args...]]')
    .requiredOption('--tool <name>', 'a tool that reports progress, and is safe to call many times', (name) =>
      given.push({ name }),
    )
    .option('--args <json>', 'the arguments of the --tool before it', forTool('arguments'))
    .option('--answers <json>', 'values for the fields of any forms that this tool sends', forTool('answers'))
    .option('--root <folder>', 'a folder that the client gives as a root', repeated);
  withJudging(withUpstream(withLaunch(command), 'a service to watch after a cancel'), 60).action(
    async (flags: JudgingFlags & ServerFlags & { root?: string[] }) => {
      const labels = distinct(given.map(({ name }) => name));
      const tools = given.map((tool, i) => ({ arguments: {}, ...shared, ...tool, label: labels[i] as string }));
      const roots = flags.root?.map((folder) => pathToFileURL(resolve(folder)).href);
      const plan = planOf({ ...judgingOf(flags), servers: requiredServersOf(flags), tools, roots });
      warnOfCalls(plan);
      finish(await runAndReport('check', plan, flags));
    },
  );
}
