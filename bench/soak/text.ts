// Awkward text through each door by which a user's or GitLab's text reaches a loop: time must follow the size.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '../../src/core/common/json.js';
import type { StandIn } from '../../src/stand-in/index.js';
import { Client } from './client.js';
import { PACKAGE } from './long-actions.js';
import { KiB, type Run } from './run.js';
import { type Rig, withRig } from './server.js';
import { wireTo } from './wire.js';

const [SMALL, LARGE] = [16 * KiB, 128 * KiB];
/** Eight times the text may take this many times as long. A square would take 64. */
const MAX_GROWTH = 20;
/** Below this, the time is mostly noise. */
const NOTICEABLE_MS = 60;
const MAX_MS = 600;

const UNITS = [
  ...' \t\n\r.,:/\\-_*`[(<>{"&#@=%?0aAé😀',
  ...['\r\n', ' \n', 'a ', 'a\n', 'a.', 'a/', 'a,', '../', '%2F', '://', '?a=', ': [', '1.', '/-/', '{a,', '{,}', '*a'],
  ...['> ', '- ', '1. ', '[a](', '![[', '*a ', '<a ', '<!--', '`a``', '```\n', '---\n', '[a]: ', '/a\n', '- a\n '],
  ...[
    '\x1b[',
    '\x1b]',
    'section_start:1:',
    'token=',
    'token: ',
    'login ',
    'error ',
    'expected ',
    'got ',
    '___ ',
    'a:1:in ',
  ],
];

/** Sets GitLab up where need be, and gives the call to make. */
type Door = (text: string, gitlab: StandIn, folder: string) => [action: string, params: JsonObject];

const inProject = (action: string, params: JsonObject): ReturnType<Door> => [action, { project_id: 1, ...params }];
const inReview = (action: string, params = {}): ReturnType<Door> => [
  action,
  { project_id: 2, merge_request_iid: 1, ...params },
];
const upload = { package_name: 'a', package_version: '1', file_name: 'a', content_base64: 'aGk=' };
const failedJob = ({ state }: StandIn, change: object): void =>
  void Object.assign(
    state.projects[0]!.jobs.find(({ id }) => id === 9003)!,
    change,
  );
const inLines = (text: string): string => text.replace(/[^]{3900}/g, '$&!\n');
const review = (gitlab: StandIn, comment: JsonObject): ReturnType<Door> =>
  inReview('mr_review.submit', {
    head_sha: gitlab.state.projects[1]!.mergeRequests[0]!.sha,
    comments: [{ file: 'src/retry.ts', line: 6, ...comment }],
  });

const DOORS: Record<string, Door> = {
  'a search for an action': (query) => ['find', { query }],
  'an action id': (text) => [text, {}],
  'a parameter name': (text) => inProject('issue.create', { [text]: 1 }),
  'a project': (project_id) => ['project.get', { project_id }],
  'a pasted URL': (text, { url }) => ['project.get', { project_id: `${url}/${text}` }],
  'a clone URL': (text) => ['project.get', { project_id: `git@${text}` }],
  'a number': (issue_iid) => inProject('issue.get', { issue_iid }),
  'a list': (labels) => inProject('issue.create', { title: 'a', labels }),
  fields: (fields) => inProject('project.get', { fields }),
  'a continuation': (continue_at) => inProject('project.get', { continue_at }),
  'a cursor': (cursor) => inReview('merge_request.review_context', { cursor }),
  'Markdown with a quick action': (text) => inProject('issue.create', { title: 'a', description: `/close\n\n${text}` }),
  'a group name': (name) => ['group.create', { name }],
  'a file path': (file_path) => inProject('repository.file_get', { file_path }),
  'a local path': (text) => inProject('project.upload', { file_path: `/${text}` }),
  'a file name': (filename) => inProject('project.upload', { filename, content_base64: 'aGk=' }),
  'a package file name': (file_name) => inProject('package.publish', { ...upload, file_name }),
  'a package version': (package_version) => inProject('package.publish', { ...upload, package_version }),
  'a glob': (text, _gitlab, directory_path) => {
    writeFileSync(join(directory_path, 'a'.repeat(250)), '');
    return inProject('package.publish_directory', {
      ...PACKAGE,
      directory_path,
      include_pattern: `${text.slice(1, 199)}b`,
    });
  },
  base64: (content_base64) => inProject('package.publish', { ...upload, content_base64 }),
  'a review comment': (body, gitlab) => review(gitlab, { body, suggestion: 'a' }),
  'a suggestion': (suggestion, gitlab) => review(gitlab, { suggestion }),
  'a commented file': (file, gitlab) => review(gitlab, { file, body: 'a' }),
  'a search in a log': (search) => inProject('job.trace', { job_id: 9003, search }),
  "an attachment's link": (text) =>
    inProject('project.upload_get', { url: `/${text}/uploads/${'5f'.repeat(16)}/a.png` }),
  'a raw path': (text) => ['api.get', { path: `/${text}` }],
  'a raw query': (text) => ['api.query', { query: `{ currentUser { id } } ${text}` }],
  'fields of a GraphQL list': (fields) => ['issue.work_item_list', { full_path: 'platform/shop', fields }],
  'a GraphQL filter': (search) => ['issue.work_item_list', { full_path: 'platform/shop', search }],
  'an edit that finds nothing': (text, gitlab) => {
    gitlab.on('GET', '/projects/1/issues/1', { json: { iid: 1, description: text } });
    return inProject('issue.update', {
      issue_iid: 1,
      edits: [{ old_text: `${text.slice(0, text.length / 2)}?`, new_text: 'a' }],
    });
  },
  "GitLab's GraphQL error": (message, gitlab) => {
    gitlab.on('POST', '/api/graphql', { json: { data: null, errors: [{ message }] } });
    return ['api.query', { query: '{ currentUser { id } }' }];
  },
  "GitLab's error": (text, gitlab) => {
    gitlab.on('GET', '/projects/1', { status: 400, text: text.slice(0, text.length / 4) });
    return inProject('project.get', {});
  },
  "GitLab's fields": (text, gitlab) => {
    gitlab.on('GET', '/projects/1', { json: { description: text, web_url: `http://${text}` } });
    return inProject('project.get', {});
  },
  "a hook's URL": (url, gitlab) => {
    gitlab.on('GET', '/projects/1/hooks', { json: [{ id: 1, url }] });
    return inProject('project.hook_list', {});
  },
  "a file's content": (text, gitlab) => {
    gitlab.on('GET', '/projects/1/repository/files/*', { text });
    return inProject('repository.file_get', { file_path: 'a' });
  },
  'a log': (log, gitlab) => (failedJob(gitlab, { log }), inProject('job.trace', { job_id: 9003 })),
  'a failed log in long lines': (text, gitlab) => {
    failedJob(gitlab, { log: inLines(text) });
    return inProject('pipeline.diagnose', { pipeline_id: 41559 });
  },
  'a failed job and test': (name, gitlab) => {
    failedJob(gitlab, { name, tests: [{ status: 'failed', name, classname: name, system_output: name }] });
    return inProject('pipeline.diagnose', { pipeline_id: 41559 });
  },
  'a merge request': (text, gitlab) => {
    const diff = `@@ -0,0 +1 @@\n+${text.replaceAll('\n', '\n+')}\n`;
    gitlab.on('GET', '*/diffs', {
      json: [
        { old_path: 'a', new_path: 'a', diff },
        { old_path: text, new_path: text, diff },
      ],
    });
    gitlab.state.projects[1]!.mergeRequests[0]!.description = text;
    return inReview('merge_request.review_context');
  },
};

export function text(run: Run): Promise<void> {
  return withRig(run, { transport: 'stdio', heapMiB: 256 }, async (rig) => {
    const client = await Client.connect(wireTo(rig), rig.gitlab.token);
    const problems: string[] = [];
    let slowest = { name: '', ms: 0 };
    for (const [doorName, door] of Object.entries(DOORS)) {
      const { answer } = await timed(rig, client, door, 'a');
      if (/^Unknown (action|parameter) "\w\w|is required/.test(answer) && !doorName.includes('parameter'))
        throw new Error(`The door for ${doorName} leads nowhere: ${answer}`);
      for (const unit of run.sample(UNITS)) {
        const name = `${doorName} of ${JSON.stringify(unit)}`;
        // The odd ends make a pattern fail late, and keep trim() from taking the rest.
        const time = async (size: number): Promise<number> =>
          (
            await timed(
              rig,
              client,
              door,
              `x${unit.repeat(size / unit.length)}\u2028!`.slice(/^\S.* $/.test(unit) ? 1 : 0),
            )
          ).ms;
        let ms = await time(LARGE);
        if (ms > NOTICEABLE_MS && ms < 2 * MAX_MS) ms = Math.min(ms, await time(LARGE), await time(LARGE));
        const smallMs = ms > NOTICEABLE_MS ? await time(SMALL) : ms;
        if (ms > MAX_MS || ms > MAX_GROWTH * smallMs)
          problems.push(`${name}: ${smallMs.toFixed()} ms, then ${ms.toFixed()} ms`);
        if (ms > slowest.ms) slowest = { name, ms };
        if (ms > 5 * MAX_MS) break;
      }
    }
    run.none(
      `of ${Object.keys(DOORS).length} doors × ${run.sample(UNITS).length} texts, slower than their size`,
      problems,
    );
    run.atMost(`most CPU for ${LARGE / KiB} KiB (${slowest.name})`, slowest.ms, MAX_MS, ' ms');
  });
}

async function timed(rig: Rig, client: Client, door: Door, text: string): Promise<{ ms: number; answer: string }> {
  rig.gitlab.reset();
  const [action, params] = door(text, rig.gitlab, rig.folder);
  const start = await rig.vitals(false);
  const call = action === 'find' ? client.startTool('gitlab_find_action', params) : client.start(action, params);
  const answer = (await call.result)?.text ?? '';
  return { answer, ms: (await rig.vitals(false)).cpuMs - start.cpuMs };
}
