import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { type CallToolResult, ElicitRequestSchema, type Progress } from '@modelcontextprotocol/sdk/types.js';
import type { Screen } from './screen.js';

interface Stage {
  readonly client: Client;
  readonly screen: Screen;
}

const project_id = 'demo/app';

/** Runs an action with its progress on the screen, and returns the text of its result. */
async function execute(
  { client, screen }: Stage,
  action: string,
  params: object,
  cancelAt?: (frame: Progress) => boolean,
): Promise<string> {
  const cancel = new AbortController();
  const onprogress = (frame: Progress): void => {
    screen.frame(frame);
    if (cancelAt?.(frame)) cancel.abort();
  };
  try {
    const request = { name: 'gitlab_execute_action', arguments: { action, params } };
    const { content, isError } = (await client.callTool(request, undefined, {
      onprogress,
      signal: cancel.signal,
    })) as CallToolResult;
    const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('\n');
    if (isError) throw new Error(`${action} failed: ${text}`);
    return text;
  } catch (error) {
    if (cancel.signal.aborted) return 'Cancelled.';
    throw error;
  }
}

function linesMatching(text: string, pattern: RegExp): string {
  return text
    .split('\n')
    .filter((line) => pattern.test(line))
    .join('\n');
}

async function upload(stage: Stage): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'gitlab-mcp-demo-'));
  try {
    const file_path = join(folder, 'recording.bin');
    await writeFile(file_path, Buffer.alloc(20 * 1024 * 1024));
    return linesMatching(await execute(stage, 'project.upload', { project_id, file_path }), /^markdown:/);
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function wait(stage: Stage): Promise<string> {
  const text = await execute(stage, 'pipeline.wait', { project_id, pipeline_id: 41557, interval_seconds: 1 });
  return linesMatching(text, /^(final_status|poll_count):/);
}

async function diagnosis(stage: Stage): Promise<string> {
  const text = await execute(stage, 'pipeline.diagnose', { project_id, pipeline_id: 41560 });
  const shown = linesMatching(text, /^(summary|job|fail_alike|triggered_by|fault|\d+):/);
  return shown.replace(/^(?!summary:|job:)/gm, '  ');
}

async function edit(stage: Stage): Promise<string> {
  const text = await execute(stage, 'repository.edit', {
    project_id: 'platform/shop',
    branch: 'free-shipping',
    commit_message: 'Take a country code in any case',
    edits: [{ file_path: 'src/shipping.ts', old_text: 'RATES[country]', new_text: 'RATES[country.toUpperCase()]' }],
    merge_request: {},
  });
  return linesMatching(text, /^([-+] |updated |merge_request\.web_url)/);
}

async function batch(stage: Stage): Promise<string> {
  const shop = { project_id: 'platform/shop' };
  const updated_before = new Date(Date.now() - 90 * 86_400_000).toISOString();
  const filter = { state: 'opened', updated_before, max_rows: 100 };
  const request = { name: 'gitlab_read_action', arguments: { action: 'issue.list', params: { ...shop, ...filter } } };
  const { issues } = (await stage.client.callTool(request)).structuredContent as { issues: { iid: number }[] };
  const each = issues.map(({ iid }) => ({ issue_iid: iid }));
  const text = await execute(stage, 'batch.run', {
    action: 'issue.update',
    params: { ...shop, state_event: 'close' },
    each,
  });
  return text.split('\n')[0] ?? '';
}

async function wizard(stage: Stage): Promise<string> {
  const answers: Record<string, string | boolean> = {
    title: 'Login fails on Safari',
    labels: 'bug, ui',
    confirmed: true,
  };
  stage.client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    const asked = 'requestedSchema' in params ? Object.entries(params.requestedSchema.properties) : [];
    const answered = asked.flatMap(([name, { description }]) =>
      answers[name] === undefined ? [] : [{ name, description, value: answers[name] }],
    );
    for (const { description, value } of answered) stage.screen.say(`? ${description} > ${value}`);
    return { action: 'accept', content: Object.fromEntries(answered.map(({ name, value }) => [name, value])) };
  });
  return linesMatching(await execute(stage, 'interactive.issue_create', { project_id }), /^web_url:/);
}

async function cancelledWait(stage: Stage): Promise<string> {
  // The SDK reports a frame or a result for a cancelled call as an error.
  let strays = 0;
  stage.client.onerror = () => strays++;
  const text = await execute(
    stage,
    'pipeline.wait',
    { project_id, pipeline_id: 41558, interval_seconds: 1 },
    ({ progress }) => progress === 3,
  );
  await delay(1500);
  return `${text} Messages in the next 1.5 s, when another poll was due: ${strays}`;
}

export const SCENES: [title: string, play: (stage: Stage) => Promise<string>][] = [
  ['Upload a 20 MiB file', upload],
  ['Wait for a pipeline', wait],
  ['Find out why a pipeline failed', diagnosis],
  ['Change one line of a file, and open the merge request', edit],
  ['Close every stale issue in one batch', batch],
  ['Create an issue with the wizard', wizard],
  ['Cancel a wait on a pipeline that never ends', cancelledWait],
];
