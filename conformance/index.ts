/** `nestjs-gitlab-mcp/gate`: the gate inside a test. */
import * as z from 'zod';
import { loadPlan, planFrom, serverOf, serverWithTarget } from './config/load.js';
import { checkNames, configShape, endpointPath, httpBasics, serverShapes, serversShape } from './config/schema.js';
import type { Config, HttpBasics, ServerConfig } from './config/types.js';
import { mistakeIn } from './files/parse.js';
import { writingReports } from './report/files.js';
import { exitCode } from './report/report.js';
import { terminalReport } from './report/terminal.js';
import type { Report, ReportFiles } from './report/types.js';
import type { Plan } from './run/plan.js';
import { run } from './run/run.js';
import { type App, stopApp, urlOf } from './server/app.js';
import type { Server } from './server/server.js';

export type * from './config/types.js';
export type * from './report/types.js';
export type { App, NestApplication } from './server/app.js';

/** Makes an application for the gate, which closes it too. `env` is what a launched server would find in its environment. */
export type AppFactory = (env: Record<string, string>) => App | Promise<App>;

export interface AppServerConfig extends HttpBasics {
  /** A Nest application or a Node HTTP server, which stays yours to close, or a function that makes one. */
  app: App | AppFactory;
  /** `/mcp`, unless given. */
  path?: string;
}

/** The keys of the config file. Paths start from the working directory. */
export interface GateOptions extends Config<ServerConfig | AppServerConfig> {
  reports?: ReportFiles;
}

export interface GateResult extends Report {
  /** 0: conforms; 1: does not; 2: could not be judged. */
  exitCode: 0 | 1 | 2;
  /** The report as the terminal shows it. */
  text: string;
}

/** Its message is the report as the terminal shows it. */
export class GateFailure extends Error {
  override readonly name = 'GateFailure';
  declare readonly result: GateResult;

  constructor(result: GateResult) {
    super(result.text);
    // Test runners print an error's enumerable fields, which would bury the message.
    Object.defineProperty(this, 'result', { value: result });
  }
}

const isApp = (value: unknown): boolean =>
  typeof value === 'function' || typeof (value as Partial<App> | undefined)?.listen === 'function';
const appShape = z.strictObject({
  app: z.custom<App | AppFactory>(isApp, 'expected a Nest application, an HTTP server, or a function that makes one'),
  path: endpointPath,
  ...httpBasics,
});
const reports = z.partialRecord(z.enum(['junit', 'json', 'html', 'trace']), z.string().optional()).optional();
const optionsSchema: z.ZodType<GateOptions> = z
  .strictObject({
    servers: serversShape<ServerConfig | AppServerConfig>(z.union([...serverShapes, appShape])),
    ...configShape,
    reports,
  })
  .superRefine(checkNames);

async function appServerOf(name: string, config: AppServerConfig): Promise<Server> {
  const { app, path } = config;
  if (typeof app !== 'function') return serverWithTarget(name, config, { url: await urlOf(app, path) });
  return serverWithTarget(name, config, {
    async start(env) {
      const made = await app(env);
      return { url: await urlOf(made, path), stop: () => stopApp(made) };
    },
  });
}

async function planOfOptions(options: GateOptions): Promise<Plan> {
  const { error, data: config } = optionsSchema.safeParse(options);
  if (error) throw new Error(mistakeIn(error, 'the options').message);
  const servers: Server[] = [];
  for (const [name, server] of Object.entries(config.servers)) {
    servers.push('app' in server ? await appServerOf(name, server) : serverOf(name, server, '.'));
  }
  return planFrom(config, servers, '.');
}

/** Judges what the options, or the config file at this path, name. It rejects only on a mistake in them. */
export async function runGate(options: GateOptions | string): Promise<GateResult> {
  const [plan, files] =
    typeof options === 'string' ? [loadPlan(options)] : [await planOfOptions(options), options.reports];
  const report = await writingReports(files ?? {}, (trace) => run('run', { ...plan, trace }));
  return { ...report, exitCode: exitCode(report), text: terminalReport(report) };
}

/** As `runGate`, but rejects with a `GateFailure` unless the exit code would be 0. */
export async function assertConforms(options: GateOptions | string): Promise<GateResult> {
  const result = await runGate(options);
  if (result.exitCode !== 0) throw new GateFailure(result);
  return result;
}
