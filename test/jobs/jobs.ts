// Everyday jobs on the demo's company. Each knows only what its `ask` says, and what its own calls return.
import assert from 'node:assert/strict';

type Row = Record<string, any>;

export interface Tools {
  read<Result = any>(this: void, action: string, params: object): Promise<Result>;
  write<Result = any>(this: void, action: string, params: object): Promise<Result>;
}

/** Every row, or the object, at a path below the shop in GitLab's API. It does not go through the server. */
export type Look = <Result = any>(path: string) => Promise<Result>;

export interface Job {
  name: string;
  /** What a person would type. */
  ask: string;
  /** Does it through this server, and returns the facts of the answer if the job is a question. */
  run(tools: Tools): Promise<any>;
  /** Throws unless GitLab's state, or the answer, is right. */
  check(look: Look, answer: any): Promise<void>;
}

export const project_id = 'platform/shop';
export const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
const iids = (rows: any[]) => rows.map(({ iid }) => iid).sort((a, b) => a - b);
const from = (first: number, count: number) => Array.from({ length: count }, (_, n) => first + n);

/** What a model would make of the log and of the source. */
export const FIX = {
  fileIn: (log: string) => /\((src\/\S+?):\d+/.exec(log)![1]!,
  edit(source: string) {
    const [old_text] = /RATES\[\w+/.exec(source)!;
    return { old_text, new_text: `${old_text}.toUpperCase()` };
  },
  message: 'Take a country code in any case',
};

const fixPipeline: Job = {
  name: 'Fix a failing pipeline',
  ask: 'The pipeline of free-shipping in platform/shop fails. Fix it, and open a merge request.',
  async run({ read, write }) {
    const branch = 'free-shipping';
    const { failures } = await read('pipeline.diagnose', { project_id, ref: branch });
    const file_path = FIX.fileIn(failures[0].excerpt);
    const { content } = await read('repository.file_get', { project_id, file_path, ref: branch });
    const edits = [{ file_path, ...FIX.edit(content) }];
    await write('repository.edit', { project_id, branch, commit_message: FIX.message, edits, merge_request: {} });
  },
  async check(look) {
    const [{ iid, target_branch }] = await look('/merge_requests?source_branch=free-shipping');
    let mr;
    do mr = await look(`/merge_requests/${iid}`);
    while (mr.detailed_merge_status === 'ci_still_running');
    assert.deepEqual(
      [target_branch, mr.head_pipeline.status, mr.detailed_merge_status],
      ['main', 'success', 'mergeable'],
    );
  },
};

export const areaOf = (title: string) => title.split(':')[0]!.toLowerCase();
export const ownerOf = (title: string) => (/^(Payments|Orders|Accounts)/.test(title) ? 'backend-dev' : 'frontend-dev');
export const priorityOf = (title: string) => (/error 500|twice/.test(title) ? 1 : /typo/.test(title) ? 3 : 2);

const triage: Job = {
  name: 'Triage 60 bugs',
  ask: `Triage the bugs in platform/shop that have needs-triage. Give each its area:: label, and priority::1 for a server
    error or a double submit, 3 for a typo, else 2. Payments, orders and accounts go to backend-dev, the rest to
    frontend-dev. Put them in Sprint 15.`,
  async run({ read, write }) {
    const filter = { labels: 'bug,needs-triage', state: 'opened', max_rows: 500, fields: ['iid', 'title'] };
    const { issues } = await read('issue.list', { project_id, ...filter });
    await write('batch.run', {
      action: 'issue.update',
      params: { project_id, remove_labels: 'needs-triage', milestone: 'Sprint 15' },
      each: issues.map(({ iid, title }: Row) => ({
        issue_iid: iid,
        add_labels: `area::${areaOf(title)},priority::${priorityOf(title)}`,
        assignees: [ownerOf(title)],
      })),
    });
  },
  async check(look) {
    const bugs = await look('/issues?milestone=Sprint 15');
    assert.deepEqual(iids(bugs), from(48, 60));
    for (const { title, labels, assignees } of bugs) {
      assert.deepEqual(labels.toSorted(), [`area::${areaOf(title)}`, 'bug', `priority::${priorityOf(title)}`]);
      assert.deepEqual(
        assignees.map(({ username }: Row) => username),
        [ownerOf(title)],
      );
    }
  },
};

export const FAREWELL = 'Closing this after 90 days without activity. Reopen it if it still matters.';

const closeStale: Job = {
  name: 'Close 45 stale issues with a comment',
  ask: `Close the issues in platform/shop that nobody has touched for 90 days, with the comment "${FAREWELL}"`,
  async run({ read, write }) {
    const filter = {
      state: 'opened',
      updated_before: daysAgo(90).slice(0, 10),
      max_rows: 500,
      fields: ['iid', 'title'],
    };
    const { issues } = await read('issue.list', { project_id, ...filter });
    const each = issues.flatMap(({ iid }: Row) => [
      { issue_iid: iid },
      { action: 'issue.update', issue_iid: iid, state_event: 'close' },
    ]);
    await write('batch.run', { action: 'issue.note_create', params: { project_id, body: FAREWELL }, each });
  },
  async check(look) {
    assert.deepEqual(iids(await look(`/issues?state=closed&updated_after=${daysAgo(1)}`)), from(3, 45));
    for (const iid of from(3, 45)) {
      assert.deepEqual(
        (await look(`/issues/${iid}/notes`)).map(({ body }: Row) => body),
        [FAREWELL],
      );
    }
  },
};

export const replyOn = (line: number) => `Agreed: I will change line ${line} in a follow-up.`;

const answerThreads: Job = {
  name: 'Answer and resolve 6 threads',
  ask: 'Answer the open threads of platform/shop!8, and resolve them.',
  async run({ read, write }) {
    const place = { project_id, merge_request_iid: 8 };
    const { discussions } = await read('mr_review.discussion_list', { ...place, unresolved: true });
    await write('batch.run', {
      action: 'mr_review.discussion_reply',
      params: { ...place, resolve: true },
      each: discussions.map(({ id, notes: [{ position }] }: Row) => ({
        discussion_id: id,
        body: replyOn(position.new_line),
      })),
    });
  },
  async check(look) {
    const threads = await look('/merge_requests/8/discussions');
    const ends = threads.map(({ notes }: Row) => [notes.length, notes[1].author.username, notes[0].resolved]);
    assert.deepEqual(ends, Array(7).fill([2, 'demo', true]));
    assert.equal((await look('/merge_requests/8')).detailed_merge_status, 'mergeable');
  },
};

const sprintStatus: Job = {
  name: 'Sprint status',
  ask: 'How is the running sprint of platform/shop going? What is done, what is blocked, and what waits for review?',
  async run({ read }) {
    const each = [
      { action: 'issue.list', max_rows: 500 },
      { action: 'merge_request.list', state: 'opened' },
    ];
    const { results } = await read('batch.run', { params: { project_id, milestone: 'Started' }, each });
    const [{ issues }, { merge_requests }] = results;
    const milestone = issues[0].milestone.title;
    return {
      milestone,
      done: iids(issues.filter(({ state }: Row) => state === 'closed')),
      weightLeft: issues.reduce((sum: number, { state, weight }: Row) => sum + (state === 'opened' ? weight : 0), 0),
      atRisk: issues.filter((row: Row) => row.health_status === 'at_risk').map((row: Row) => row.assignees[0].username),
      waiting: Object.fromEntries(merge_requests.map((row: Row) => [row.iid, row.detailed_merge_status])),
    };
  },
  check: async (_look, answer) =>
    assert.deepEqual(answer, {
      ...{ milestone: 'Sprint 14', done: [109, 110, 115, 116], weightLeft: 35, atRisk: ['backend-dev'] },
      waiting: { 3: 'ci_must_pass', 4: 'not_approved', 8: 'discussions_not_resolved' },
    }),
};

/** `factsIn` takes from the action's result what any right answer must hold. */
const question = (
  ask: string,
  action: string,
  params: object,
  factsIn: (result: any) => object,
  facts: object,
): Job => ({
  ...{ name: action, ask },
  run: async ({ read }) => factsIn(await read(action, params)),
  check: async (_look, answer) => assert.deepEqual(answer, facts),
});

const references = ({ items }: Row) => items.map(({ reference }: Row) => reference.replace(project_id, '')).sort();

export const JOBS: Job[] = [
  fixPipeline,
  triage,
  closeStale,
  answerThreads,
  sprintStatus,
  question(
    'What needs me today?',
    'user.inbox',
    {},
    (inbox) => ({
      ...{ reviews: references(inbox.reviews), own: references(inbox.merge_requests) },
      ...{ mentions: references(inbox.mentions), due: references(inbox.due_issues) },
      failedPipelines: inbox.failed_pipelines.count,
    }),
    { reviews: ['!4'], own: ['!5', '!8'], mentions: ['#1'], due: ['#1', '#2'], failedPipelines: 2 },
  ),
  question(
    'Whom do the merge requests of platform/shop wait on?',
    'merge_request.dashboard',
    { project_id },
    ({ merge_requests }) =>
      Object.fromEntries(merge_requests.map((row: Row) => [row.reference.split('!')[1], row.waits_on.join()])),
    { 3: 'demo', 4: 'demo', 5: 'demo', 8: 'demo,reviewer,maintainer', 9: 'frontend-dev', 10: 'maintainer' },
  ),
  question(
    'Bring me up to date on platform/shop#1.',
    'issue.context',
    { project_id, issue_iid: 1 },
    ({ merge_requests, comments, links, attachments }) => ({
      mergeRequests: merge_requests.map((line: string) => /!\d+ \(.*?\)/.exec(line)![0]),
      ...{ comments: comments.length, links: links.length, attachments: attachments.length },
    }),
    { mergeRequests: ['!3 (opened, closes it, pipeline failed)'], comments: 2, links: 1, attachments: 1 },
  ),
  question(
    'Is the CI of platform/shop getting worse?',
    'pipeline.insights',
    { project_id },
    ({ trend: { older_half: older, newer_half: newer }, flaky_tests }) => ({
      failsMore: newer.failure_percent > older.failure_percent,
      queueHasDoubled: newer.queue_seconds.median > 2 * older.queue_seconds.median,
      isSlower: newer.duration_seconds.median > older.duration_seconds.median,
      flaky: flaky_tests.map(({ name }: Row) => name),
    }),
    { failsMore: true, queueHasDoubled: true, isSlower: true, flaky: ['e2e > checkout > pays by card'] },
  ),
  question(
    'Write the notes for the next release of platform/shop.',
    'release.notes',
    { project_id },
    ({ groups, loose_commits }) => ({
      ...Object.fromEntries(groups.map(({ label, merge_requests }: Row) => [label, iids(merge_requests)])),
      loose: loose_commits.map(({ title }: Row) => title),
    }),
    { feature: [1, 7], bug: [2, 6], loose: ['Correct the port in the README'] },
  ),
];
