/** The session file. Users keep these, so every later release must go on reading every version. */
import * as z from 'zod';
import { MODE_NAMES, SURFACES } from './modes.js';

/** Version 2 adds keys and removes none, so a file of version 1 is read as it stands. */
export const FORMAT_VERSION = 2;

export const MAX_SERIES_FRAMES = 100_000;

const count = z.int().nonnegative();
const object = z.record(z.string(), z.unknown());
const id = z.union([z.string(), z.int()]);
const requestLine = z
  .string()
  .regex(/^([A-Z]+|\*) \/\S*$/, 'expected a method and a path, such as "GET /projects/1"')
  .describe('A method and a path, for GitLab below /api/v4. :name matches one segment and * anything.');

function compiles(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const text = z.union([
  z.string(),
  z.strictObject({ matches: z.string().refine(compiles, 'not a regular expression') }),
]);

const frame = z
  .strictObject({ progress: z.number(), total: z.number().optional(), message: text.optional() })
  .describe('A progress frame. What is left out here must be absent from the frame.');

const series = z
  .strictObject({
    series: z
      .strictObject({
        step: z.int().positive(),
        size: count,
        total: z.number().optional(),
        message: text.describe('{n} is the count and {total} the total.'),
        closing: text.optional().describe('The frame at the full size. Without it, the series must stop short.'),
      })
      .refine(({ size, step }) => size / step <= MAX_SERIES_FRAMES, 'a series may have 100,000 frames at most'),
  })
  .describe('A frame at each multiple of step below size, then the closing frame.');

const looseFrames = z
  .strictObject({
    frames: z
      .strictObject({
        at_least: count.optional().describe('1, unless given.'),
        at_most: count.optional(),
        total: z.number().optional(),
        message: text.optional(),
      })
      .refine(({ at_least = 1, at_most = Infinity }) => at_least <= at_most, 'at_most is less than at_least'),
  })
  .describe('A run of frames that rise and stay within their total. What is left out here may be anything.');

const question = z
  .strictObject({
    ask: z.array(z.string()).describe("The form's fields, in order."),
    says: text.optional().describe("Part of the form's message."),
    cancel_call: z.boolean().optional().describe('Cancels the call while the form is open. An answer then comes late.'),
    answer: z.union([object, z.enum(['decline', 'cancel'])]).optional(),
  })
  .describe('A question from the server, and what the client does about it.');

const result = z
  .strictObject({
    result: z.enum(['ok', 'error', 'rpc-error', 'none']),
    says: text.optional().describe("Part of the result's text."),
    lacks: z.string().optional().describe('Text that the result must not hold.'),
    data: object.optional().describe('Fields that structuredContent must have.'),
  })
  .describe('The result. A cancelled call has none, but before 2026-07-28 it may get an error, unless this is none.');

const step = z.union([
  frame,
  series,
  looseFrames,
  question,
  result,
  z.strictObject({ held: z.string() }).describe('Waits until an upstream holds this request.'),
  z.strictObject({ release: z.string() }).describe('Lets the upstream go on with this request.'),
  z.strictObject({ aborted: z.string() }).describe('Waits until the server has abandoned this request.'),
  z.strictObject({ watch_seconds: z.number().positive().max(60) }).describe('Gives unwanted things time to show.'),
  z.literal('task').describe('Lets the server run the call as a task, and waits until it does.'),
  z.literal('cancel').describe('Cancels the call, once the frames above have arrived.'),
]);

const common = {
  token: id.optional().describe('The progress token. Left out, the call has none.'),
  id: id.optional().describe('The JSON-RPC id, where it matters.'),
  steps: z.array(step),
};

const call = z.union([
  z.strictObject({
    action: z.string().regex(/^\w+\.\w+$/, 'expected an action id, such as pipeline.wait'),
    params: object.default({}),
    confirm: z.boolean().optional(),
    tools: z
      .strictObject({ meta: z.string().optional(), individual: z.string().optional() })
      .optional()
      .describe('Tool names, where they are not gitlab_<domain> and gitlab_<domain>_<action>.'),
    ...common,
  }),
  z.strictObject({ tool: z.string(), arguments: object.default({}), ...common }),
]);

const reply = z.strictObject({
  request: requestLine,
  status: z.int().min(200).max(599).optional(),
  headers: z.record(z.string(), z.string()).optional(),
  json: z.unknown().optional(),
  text: z.string().optional(),
  html: z.string().optional(),
  bytes: count.optional().describe('A body of this many zero bytes.'),
  reset: z.boolean().optional().describe('Resets the connection instead of answering.'),
  times: count.optional(),
  skip: count.optional().describe('Lets this many matching requests pass first.'),
});

const request = z.union([
  requestLine,
  z.strictObject({
    request: requestLine,
    query: z.record(z.string(), z.union([z.string(), z.array(z.string())])).optional(),
    body: z.unknown().optional().describe('Fields that the JSON body must have.'),
    size: count.optional().describe('The size of a body that is not JSON.'),
    aborted: z.boolean().optional(),
    times: z.int().positive().max(10_000).optional(),
  }),
]);

const script = z.strictObject({
  replies: z.array(reply).default([]).describe("Replies in place of the stand-in's own."),
  holds: z
    .record(z.string(), z.strictObject({ request: requestLine, skip: count.optional(), after_bytes: count.optional() }))
    .default({})
    .describe('Requests that are held until a step releases them, by name.'),
  requests: z
    .array(z.union([request, z.strictObject({ any_order: z.array(request) })]))
    .optional()
    .describe('Every request that it must see, in order.'),
  ignore: z.array(requestLine).default([]).describe('Requests that are not counted.'),
});

const gitlab = script.extend({
  settings: z
    .strictObject({ transfer: z.enum(['immediate', 'queued', 'failed']), transfer_reads: count.default(1) })
    .optional(),
});

export const variableName = z.string().regex(/^[A-Za-z_]\w*$/, 'expected the name of a variable, such as ORDERS_URL');

const fileName = z.string().regex(/^(?!\/)(?!(.*\/)?\.\.(\/|$))[^\\:]+$/, 'expected a relative path without ..');

export const sessionSchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal([1, FORMAT_VERSION]),
    title: z.string(),
    only: z
      .strictObject({
        modes: z.array(z.enum(MODE_NAMES)).optional(),
        eras: z.array(z.literal([2025, 2026])).optional(),
        surfaces: z.array(z.enum(SURFACES)).optional(),
        because: z.string(),
      })
      .optional(),
    client: z
      .strictObject({
        elicitation: z.boolean().default(true),
        get_stream: z.boolean().default(true),
        roots: z.array(z.string()).optional().describe("The URIs of the client's roots."),
      })
      .prefault({}),
    files: z
      .record(fileName, z.union([z.string(), count]))
      .optional()
      .describe('Made in the folder {dir}: each is a text, or a number of zero bytes.'),
    gitlab: gitlab.optional(),
    upstreams: z
      .record(variableName, script)
      .optional()
      .describe('Other HTTP services, each under the variable from which the server reads its URL.'),
    concurrent: z.boolean().optional().describe('Starts the calls at once, not one after the other.'),
    calls: z.array(call).min(1),
    files_after: z.record(fileName, count).optional().describe('Every file in {dir} at the end, with its size.'),
    get_status: z.int().optional().describe("The HTTP status of the client's GET."),
    log: z.record(z.string(), count).optional().describe("How many lines of the server's stderr hold each text."),
  })
  .superRefine(({ calls, gitlab, upstreams = {} }, context) => {
    const holds = [gitlab, ...Object.values(upstreams)].flatMap((each) => Object.keys(each?.holds ?? {}));
    const twice = holds.find((name, i) => holds.indexOf(name) < i);
    if (twice) context.addIssue({ code: 'custom', path: ['upstreams'], message: `two holds are named "${twice}"` });
    const holder = Object.keys(upstreams).length > 0 ? 'no upstream holds' : 'gitlab.holds has no';
    calls.forEach(({ steps }, callIndex) =>
      steps.forEach((each, index) => {
        const path = ['calls', callIndex, 'steps', index];
        const problem = (message: string): void => context.addIssue({ code: 'custom', path, message });
        if (typeof each === 'string') return;
        const { held, release, aborted } = each as Record<string, string | undefined>;
        const hold = held ?? release ?? aborted;
        if (hold !== undefined && !holds.includes(hold)) problem(`${holder} "${hold}"`);
        if ('ask' in each && !each.answer && !each.cancel_call) problem('a question needs answer or cancel_call');
      }),
    );
  });

export type Session = z.output<typeof sessionSchema>;
export type SessionFile = z.input<typeof sessionSchema>;
export type SessionCall = Session['calls'][number];
export type Step = z.output<typeof step>;
export type Text = z.output<typeof text>;
export type ExpectedRequest = z.output<typeof request>;
export type UpstreamScript = z.output<typeof script>;
export type GitLabScript = z.output<typeof gitlab>;

export const sessionJsonSchema = (): unknown => ({
  ...z.toJSONSchema(sessionSchema, { io: 'input' }),
  title: 'mcp-progress-gate session',
});
