/** The config file. Users keep these, so every later release must go on reading version 1. */
import * as z from 'zod';
import { RULE_IDS } from '../check/rules.js';
import { distinct } from '../common/lists.js';
import { MODE_NAMES, SURFACES } from '../session/modes.js';
import { variableName } from '../session/schema.js';
import { REVISIONS } from '../wire/messages.js';
import type { Config, HttpMode, ServerConfig } from './types.js';

export const CONFIG_FILE = 'mcp-progress-gate.yaml';
export const CONFIG_VERSION = 1;

const object = z.record(z.string(), z.unknown());
const port = z.int().min(1).max(65535);
const command = z.union([z.string().regex(/\S/, 'expected a command'), z.array(z.string()).min(1)]);

const basics = {
  upstreams: z
    .record(variableName, z.union([z.string(), z.strictObject({ url: z.string().optional(), port: port.optional() })]))
    .optional()
    .describe('Services that the server calls, each under the variable from which it reads the URL.'),
};
export const httpBasics = {
  ...basics,
  headers: z.record(z.string(), z.string()).optional().describe('Write a credential as ${VARIABLE}.'),
  mode: z
    .enum(MODE_NAMES.filter((mode): mode is HttpMode => mode !== 'stdio'))
    .optional()
    .describe('Where sessions expect the frames. The default is sse-stateless.'),
};
const processBasics = {
  env: z.record(variableName, z.union([z.string(), z.number(), z.boolean()])).optional(),
  cwd: z.string().optional().describe("The config file's folder, unless given."),
};

export const endpointPath = z
  .string()
  .regex(/^\//, 'expected a path that starts with /')
  .optional()
  .describe('/mcp, unless given.');

export const serverShapes = [
  z.strictObject({ command: command.describe('A server on stdio.'), ...processBasics, ...basics }),
  z.strictObject({
    launch: command.describe('A command that serves HTTP on {port}.'),
    path: endpointPath,
    ...processBasics,
    ...httpBasics,
  }),
  z.strictObject({
    url: z.string().describe('A server on Streamable HTTP that is running already.'),
    gitlab_port: port.optional().describe('The port of 127.0.0.1 where it expects GitLab.'),
    files_dir: z.string().optional().describe('A folder that it may read and write.'),
    ...httpBasics,
  }),
] as const;

const tool = z.strictObject({
  name: z.string().min(1),
  label: z.string().min(1).optional().describe('Its name in reports and waivers, for a tool that is listed twice.'),
  arguments: object.optional(),
  answers: object.optional().describe('Values for the fields of any form that the tool sends.'),
});

const waiver = z
  .strictObject({
    rule: z.enum(RULE_IDS).optional(),
    session: z.string().optional(),
    tool: z.string().optional(),
    server: z.string().optional(),
    revision: z.enum(REVISIONS).optional(),
    reason: z.string('a waiver needs a reason').regex(/\S/, 'a waiver needs a reason'),
  })
  .refine(({ rule, session }) => !rule !== !session, 'a waiver names either a rule or a session')
  .describe('Lets a rule or a session fail. It fails the run itself once it excuses nothing.');

export const labelsOf = ({ tools }: Pick<Config, 'tools'>): string[] =>
  distinct((tools ?? []).map(({ name, label = name }) => label));

/** The keys that the file and the API share. */
export const configShape = {
  tools: z.array(tool).nullish().describe('Each is called many times on every server, and judged by the rules.'),
  sessions: z.array(z.string()).nullish().describe('Session files, or folders of them, to replay on every server.'),
  waivers: z.array(waiver).nullish(),
  revisions: z.array(z.enum(REVISIONS)).min(1).optional().describe('Revisions that every server must speak.'),
  surfaces: z.array(z.enum(SURFACES)).min(1).optional(),
  roots: z.array(z.string()).optional().describe('Folders that the client gives as its roots while it checks tools.'),
  in_flight_ms: z.number().min(1).max(60_000).optional().describe('How long after a cancel a frame may still arrive.'),
  timeout_seconds: z.number().min(0.1).max(3600).optional().describe('The longest wait for anything.'),
  jobs: z.int().min(1).max(100).optional().describe('How many servers, or connections to one, may be busy at once.'),
};

export const serversShape = <S>(server: z.ZodType<S>): z.ZodType<Record<string, S>> =>
  z.record(z.string().min(1), server).refine((all) => Object.keys(all).length > 0, 'name a server');

export function checkNames(config: Config<unknown>, context: z.RefinementCtx): void {
  const problem = (path: PropertyKey[], message: string): void => context.addIssue({ code: 'custom', path, message });
  const known = { server: Object.keys(config.servers), tool: labelsOf(config) };
  if (!config.tools?.length && !config.sessions?.length) {
    problem(['tools'], 'nothing to judge: list a tool that reports progress and is safe to repeat, or some sessions');
  }
  for (const [i, each] of (config.waivers ?? []).entries()) {
    for (const key of ['server', 'tool'] as const) {
      const name = each[key];
      if (name && !known[key].includes(name)) problem(['waivers', i, key], `expected one of: ${known[key].join(', ')}`);
    }
  }
}

export const configSchema: z.ZodType<Config> = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(CONFIG_VERSION),
    servers: serversShape<ServerConfig>(z.union(serverShapes)),
    ...configShape,
  })
  .superRefine(checkNames);

export const configJsonSchema = (): unknown => ({
  ...z.toJSONSchema(configSchema, { io: 'input' }),
  title: 'mcp-progress-gate config',
});
