// Project 1 as a team of the given size has it.
import { randomBytes } from 'node:crypto';
import { textAt } from '../../src/core/common/json.js';
import { shaOf } from '../../src/stand-in/git.js';
import type { Reply, StandIn } from '../../src/stand-in/index.js';
import type {
  CommitRecord,
  FileTree,
  IssuableRecord,
  MergeRequestRecord,
  NoteRecord,
} from '../../src/stand-in/records.js';
import { failedJobLog } from '../../src/stand-in/runner-log.js';
import { mergeRequest, review } from '../../src/stand-in/seeded-review.js';
import { daysAgo } from '../../src/stand-in/days.js';
import type { ProjectRecord } from '../../src/stand-in/state.js';
import { type Sizes, TEAM, times } from '../inputs.js';

const LOG_LINES = 10_000;
const [ME, COLLEAGUE] = [
  { id: 1, username: 'demo' },
  { id: 2, username: 'reviewer' },
];
const PNG = Buffer.from('89504e470d0a1a0a', 'hex');
const SENTENCE = 'When a guest signs in at the checkout, the cart should keep what was in it.';

export function addTeam(gitlab: StandIn, sizes: Sizes): void {
  const { state } = gitlab;
  const [project] = state.projects.splice(0, Infinity, state.projects[0]!) as [ProjectRecord];
  Object.assign(project, { branches: times(sizes.branches, (n) => `topic-${n}`), tags: [], pipelines: [], jobs: [] });
  for (const add of [addIssues, addRepository, addMergeRequests, addPipelines]) add(project, sizes);
  state.lastId = 1_000_000;
  state.events = [];
  state.users.push(...times(sizes.people, (n) => ({ id: 10 + n, username: `person-${n}`, name: `Person ${n}` })));
  state.todos = project.issues.slice(0, sizes.todos).map((issue) => ({
    ...state.todos[0],
    ...{ id: issue.id, project: { id: 1, path_with_namespace: 'demo/app' } },
    target: { ...issue, description: '', references: { full: `demo/app#${issue.iid}` } },
  }));
  answerReads(gitlab, sizes);
  gitlab.on('GET', `/projects/1${TEAM.image}`, { bytes: Buffer.concat([PNG, randomBytes(sizes.imageKib * 1024)]) });
}

const issuable = (id: number, iid: number): IssuableRecord => ({
  ...{ id, iid, project_id: 1, title: `Keep the cart, part ${iid}`, description: SENTENCE, state: 'opened' },
  ...{ labels: [iid % 2 ? 'bug' : 'feature'], author: COLLEAGUE, created_at: daysAgo(iid / 100) },
});

const note = (id: number): NoteRecord => ({
  id,
  body: SENTENCE,
  author: COLLEAGUE,
  created_at: daysAgo(1),
  system: false,
});

function addIssues(project: ProjectRecord, { issues, notes, textEdits }: Sizes): void {
  project.issues = times(issues, (n) => issuable(10_000 + n, n + 1));
  project.issueTies[TEAM.discussedIssue] = { notes: times(notes, note), links: {}, mentionedBy: [], closedBy: [] };
  const tasks = times(textEdits, (n) => `- Task ${n}: round 0.\n${`  ${SENTENCE}\n`.repeat(5)}`);
  project.issues[TEAM.editedIssue - 1]!.description = tasks.join('');
}

/** `main` has a merge for each merge request since `v1`. `ours` and `theirs` change one line of each file. */
function addRepository(project: ProjectRecord, { editedFiles, mergeRequests }: Sizes): void {
  const filesWith = (limit: number): FileTree => {
    const lines = times(200, (line) =>
      line === 100 ? `const limit = ${limit};\n` : `const value${line} = ${line};\n`,
    );
    return new Map(times(editedFiles, (n) => [`src/file-${n}.ts`, { bytes: Buffer.from(lines.join('')) }]));
  };
  const commit = (name: string, parent?: string, files?: FileTree): CommitRecord => ({
    ...{ name, title: name, files },
    parents: parent ? [parent] : [],
  });
  const merges = times(mergeRequests, (n) => commit(`merge-${n}`, n > 0 ? `merge-${n - 1}` : 'v1'));
  const sides = ['ours', 'theirs'].map((name, n) => commit(name, 'base', filesWith(n + 1)));
  project.history = [commit('v1'), ...merges, commit('base', undefined, filesWith(0)), ...sides].reverse();
  project.branches.push('main', 'base', 'ours', 'theirs');
  project.heads.set('main', merges.at(-1)!.name);
  project.tags.push({ name: 'v1', message: '' });
}

function addMergeRequests(project: ProjectRecord, { mergeRequests, changedFiles, notes }: Sizes): void {
  const numbered = (iid: number, more: Partial<MergeRequestRecord>): MergeRequestRecord => ({
    ...mergeRequest(),
    ...issuable(20_000 + iid, iid),
    ...more,
  });
  project.mergeRequests = [
    ...times(mergeRequests, (n) => numbered(n + 1, n % 10 === 9 ? { reviewers: [ME] } : {})),
    ...times(mergeRequests, (n) => numbered(1000 + n, { state: 'merged', merge_commit_sha: shaOf(`merge-${n}`) })),
  ];
  Object.assign(project.mergeRequests[TEAM.conflicting - 1]!, { source_branch: 'ours', target_branch: 'theirs' });

  const files = times(changedFiles, (n) => ({
    new_path: `src/file-${n}.ts`,
    lines: times(40, (line) => `${line % 4 === 0 ? '+' : ' '}export const value${line} = ${n};`),
  }));
  const discussions = times(notes, (n) => ({
    id: shaOf(`${n}`),
    notes: [{ ...note(n), resolvable: true, resolved: false }],
  }));
  project.reviews[TEAM.reviewed] = { ...review(), files, discussions };
}

function addPipelines(project: ProjectRecord, { failedJobs, jobs, pipelines }: Sizes): void {
  const add = (id: number, ref: string, statuses: string[], log?: string): void => {
    project.pipelines.push({ id, ref, statuses: [statuses.includes('failed') ? 'failed' : 'success'] });
    const job = (status: string, n: number): ProjectRecord['jobs'][number] => ({
      ...{ id: id * 1000 + n, name: `build-${n}`, stage: 'build' },
      ...{ pipeline_id: id, statuses: [status], log },
    });
    project.jobs.push(...statuses.map(job));
  };
  const noise = times(LOG_LINES, (line) => `compiling module ${line} of the application, with no warnings\n`).join('');
  const log = failedJobLog({ script: `$ make\n${noise}main.c:1:1: error: unknown type name\n` });
  add(
    TEAM.failedPipeline,
    'main',
    times(jobs, (n) => (n < failedJobs ? 'failed' : 'success')),
    log,
  );
  for (let n = 0; n < pipelines; n++)
    add(
      TEAM.firstNightly + n,
      'nightly',
      times(10, (job) => (job === 0 && n % 5 === 0 ? 'failed' : 'success')),
    );
}

/** The stand-in searches its lists from end to end, so a reply is kept until the next write. That leaves the server's time. */
function answerReads(gitlab: StandIn, { findings }: Sizes): void {
  const kept = new Map<string, Reply>();
  gitlab.on('*', '*', async ({ method, url, body }, usual) => {
    gitlab.requests.length = 0;
    const query = textAt(body, 'query');
    if (method !== 'GET' && !query) return kept.clear();
    const key = `${url} ${query}`;
    const reply = kept.get(key) ?? securityReply(query ?? '', findings) ?? (await usual());
    if (reply.json) kept.set(key, reply);
    return reply;
  });
}

/** The stand-in's schema has no scans. */
function securityReply(query: string, findings: number): Reply | undefined {
  const nodes = (...rows: object[]): object => ({ nodes: rows, pageInfo: { hasNextPage: false } });
  const added = times(query.includes('PARTIAL') ? 0 : findings, (n) => ({
    ...{ severity: 'HIGH', state: 'DETECTED', title: `SQL injection ${n}` },
    location: { file: 'db.rb', start_line: `${n}` },
  }));
  const report = { base_report_created_at: daysAgo(1), added, fixed: [] };
  const sast = { vulnerabilities_count: findings, scans: nodes({ name: 'semgrep', status: 'SUCCEEDED' }) };
  const projects = {
    headPipeline: {
      mergeRequest: { head_pipeline: { id: 'gid://gitlab/Ci::Pipeline/1', iid: '1', status: 'SUCCESS' } },
    },
    downstream: { pipeline: { downstream: nodes() } },
    securityReportSummary: { pipeline: { summary: { sast }, jobs: nodes() } },
    findingReportsComparer: { mergeRequest: { findingReportsComparer: { status: 'PARSED', report } } },
  };
  const [, project] = Object.entries(projects).find(([field]) => query.includes(field)) ?? [];
  return project && { json: { data: { project } } };
}
