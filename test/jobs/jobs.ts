// Everyday jobs on the demo's company. Each knows only what its `ask` says, and what its own calls return.
import assert from 'node:assert/strict';

export interface Tools {
  read(action: string, params: object): Promise<any>;
  write(action: string, params: object): Promise<any>;
}

/** Every row, or the object, at a path below the shop in GitLab's API. It does not go through the server. */
export type Look = (path: string) => Promise<any>;

export interface Job {
  name: string;
  /** What a person would type. */
  ask: string;
  /** Does it through this server, and returns the answer if the job is a question. */
  run(tools: Tools): Promise<any>;
  /** Throws unless GitLab's state, or the answer, is right. */
  check(look: Look, answer: any): Promise<void>;
}

const project_id = 'platform/shop';
const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
const iids = (rows: any[]) => rows.map(({ iid }) => iid).sort((a, b) => a - b);
const from = (first: number, count: number) => Array.from({ length: count }, (_, n) => first + n);

const fixPipeline: Job = {
  name: 'Fix a failing pipeline',
  ask: 'The pipeline of free-shipping in platform/shop fails. Fix it, and open a merge request.',
  async run({ read, write }) {
    const branch = 'free-shipping';
    const { failures } = await read('pipeline.diagnose', { project_id, ref: branch });
    const [, file_path] = /\((src\/\S+?):\d+/.exec(failures[0].excerpt)!;
    const { content } = await read('repository.file_get', { project_id, file_path, ref: branch });
    const [old_text] = /RATES\[\w+/.exec(content)!;
    const edits = [{ file_path, old_text, new_text: `${old_text}.toUpperCase()` }];
    const commit_message = 'Take a country code in any case';
    await write('repository.edit', { project_id, branch, commit_message, edits, merge_request: {} });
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

const areaOf = (title: string) => title.split(':')[0].toLowerCase();
const ownerOf = (title: string) => (/^(Payments|Orders|Accounts)/.test(title) ? 'backend-dev' : 'frontend-dev');
const priorityOf = (title: string) => (/error 500|twice/.test(title) ? 1 : /typo/.test(title) ? 3 : 2);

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
      each: issues.map(({ iid, title }) => ({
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
        assignees.map(({ username }) => username),
        [ownerOf(title)],
      );
    }
  },
};

const FAREWELL = 'Closing this after 90 days without activity. Reopen it if it still matters.';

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
    const each = issues.map(({ iid }) => ({ issue_iid: iid }));
    await write('batch.run', { action: 'issue.note_create', params: { project_id, body: FAREWELL }, each });
    await write('batch.run', { action: 'issue.update', params: { project_id, state_event: 'close' }, each });
  },
  async check(look) {
    assert.deepEqual(iids(await look(`/issues?state=closed&updated_after=${daysAgo(1)}`)), from(3, 45));
    for (const iid of from(3, 45)) {
      assert.deepEqual(
        (await look(`/issues/${iid}/notes`)).map(({ body }) => body),
        [FAREWELL],
      );
    }
  },
};

const answerThreads: Job = {
  name: 'Answer and resolve 6 threads',
  ask: 'Answer the open threads of platform/shop!8, and resolve them.',
  async run({ read, write }) {
    const place = { project_id, merge_request_iid: 8 };
    const { discussions } = await read('mr_review.discussion_list', { ...place, unresolved: true });
    await write('batch.run', {
      action: 'mr_review.discussion_reply',
      params: { ...place, resolve: true },
      each: discussions.map(({ id, notes: [{ position }] }) => ({
        discussion_id: id,
        body: `Agreed: I will change line ${position.new_line} in a follow-up.`,
      })),
    });
  },
  async check(look) {
    const threads = await look('/merge_requests/8/discussions');
    const ends = threads.map(({ notes }) => [notes.length, notes[1].author.username, notes[0].resolved]);
    assert.deepEqual(ends, Array(7).fill([2, 'demo', true]));
    assert.equal((await look('/merge_requests/8')).detailed_merge_status, 'mergeable');
  },
};

const sprintStatus: Job = {
  name: 'Sprint status',
  ask: 'How is the running sprint of platform/shop going? What is done, what is blocked, and what waits for review?',
  async run({ read }) {
    const { issues } = await read('issue.list', { project_id, milestone: 'Started', max_rows: 500 });
    const milestone = issues[0].milestone.title;
    const { merge_requests } = await read('merge_request.list', { project_id, milestone, state: 'opened' });
    return {
      milestone,
      done: iids(issues.filter(({ state }) => state === 'closed')),
      weightLeft: issues.reduce((sum, { state, weight }) => sum + (state === 'opened' ? weight : 0), 0),
      atRisk: issues.filter((row) => row.health_status === 'at_risk').map((row) => row.assignees[0].username),
      waiting: Object.fromEntries(merge_requests.map((row) => [row.iid, row.detailed_merge_status])),
    };
  },
  check: async (_look, answer) =>
    assert.deepEqual(answer, {
      ...{ milestone: 'Sprint 14', done: [109, 110, 115, 116], weightLeft: 35, atRisk: ['backend-dev'] },
      waiting: { 3: 'ci_must_pass', 4: 'not_approved', 8: 'discussions_not_resolved' },
    }),
};

const question = (ask: string, action: string, params: object, check: (answer: any) => void): Job => ({
  ...{ name: action, ask },
  run: ({ read }) => read(action, params),
  check: async (_look, answer) => check(answer),
});

const references = ({ items }) => items.map(({ reference }) => reference.replace(project_id, '')).sort();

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
    ({ reviews, merge_requests, failed_pipelines, mentions, due_issues }) =>
      assert.deepEqual([reviews, merge_requests, mentions, due_issues].map(references).concat(failed_pipelines.count), [
        ...[['!4'], ['!5', '!8'], ['#1'], ['#1', '#2']],
        2,
      ]),
  ),
  question(
    'Whom do the merge requests of platform/shop wait on?',
    'merge_request.dashboard',
    { project_id },
    (answer) =>
      assert.deepEqual(
        Object.fromEntries(
          answer.merge_requests.map(({ reference, waits_on }) => [reference.split('!')[1], waits_on.join()]),
        ),
        { 3: 'demo', 4: 'demo', 5: 'demo', 8: 'demo,reviewer,maintainer', 9: 'frontend-dev', 10: 'maintainer' },
      ),
  ),
  question('Bring me up to date on platform/shop#1.', 'issue.context', { project_id, issue_iid: 1 }, (answer) => {
    assert.match(answer.merge_requests.join(), /!3 \(opened, closes it, pipeline failed\)/);
    assert.deepEqual([answer.comments.length, answer.links.length, answer.attachments.length], [2, 1, 1]);
  }),
  question('Is the CI of platform/shop getting worse?', 'pipeline.insights', { project_id }, (answer) => {
    const { older_half: older, newer_half: newer } = answer.trend;
    assert.ok(newer.failure_percent > older.failure_percent);
    assert.ok(newer.queue_seconds.median > 2 * older.queue_seconds.median);
    assert.ok(newer.duration_seconds.median > older.duration_seconds.median);
    assert.deepEqual(
      answer.flaky_tests.map(({ name }) => name),
      ['e2e > checkout > pays by card'],
    );
  }),
  question('Write the notes for the next release of platform/shop.', 'release.notes', { project_id }, (answer) => {
    const groups = Object.fromEntries(answer.groups.map(({ label, merge_requests }) => [label, iids(merge_requests)]));
    assert.deepEqual([groups, answer.loose_commits.length], [{ feature: [1, 7], bug: [2, 6] }, 1]);
  }),
];
