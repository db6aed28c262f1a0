// The peer's best route to each answer: as few calls as there can be, and then as few tokens.
// The queries fetch what a person would want told. The code after each stands for the model's reading of it.
import { daysAgo, project_id } from '../../test/jobs/jobs.js';
import type { PeerTools } from './conversation.js';
import { causeIn } from './more-jobs.js';

export type PeerRoute = (tools: PeerTools) => Promise<unknown>;

export const inShop = (fields: string): string => `{project(fullPath:"${project_id}"){${fields}}}`;

/** A runner's closing lines come after the error, so the default of 10 lines is too few. */
export const FAILED_JOBS = 'jobs(statuses:[FAILED],retried:false){nodes{name trace{htmlSummary(lastLines:20)}}}';
export const NAMES_AND_LOGS = 'jobs.nodes[].[name,trace.htmlSummary]';

const REVIEWERS = 'reviewers{nodes{username mergeRequestInteraction{reviewState}}}';
const PENDING = "reviewers.nodes[?mergeRequestInteraction.reviewState=='UNREVIEWED'].username";

const numbers = (iids: string[]): number[] => iids.map(Number).sort((a, b) => a - b);
const short = (reference: string): string => reference.replace(project_id, '');

const sprintStatus: PeerRoute = async ({ query }) => {
  type Issue = [iid: string, title: string, state: string, weight: number, health: string, assignees: string[]];
  const [milestone, issues, mergeRequests] = await query<[string, Issue[], [string, string, string][]]>(
    inShop(`
      issues(milestoneWildcardId:STARTED){nodes{
        iid title state weight healthStatus assignees{nodes{username}} labels{nodes{title}} milestone{title}}}
      mergeRequests(milestoneWildcardId:STARTED,state:opened){nodes{iid title detailedMergeStatus}}`),
    `data.project.[issues.nodes[0].milestone.title,
      issues.nodes[].[iid,title,state,weight,healthStatus,assignees.nodes[].username,labels.nodes[].title],
      mergeRequests.nodes[].[iid,title,detailedMergeStatus]]`,
  );
  return {
    milestone,
    done: numbers(issues.filter(([, , state]) => state === 'closed').map(([iid]) => iid)),
    weightLeft: issues.reduce((sum, [, , state, weight]) => sum + (state === 'opened' ? weight : 0), 0),
    atRisk: issues.filter(([, , , , health]) => health === 'atRisk').map(([, , , , , [name]]) => name),
    waiting: Object.fromEntries(mergeRequests.map(([iid, , status]) => [iid, status.toLowerCase()])),
  };
};

/** GraphQL filters issues and pipelines by a username, which only the first call tells. */
const inbox: PeerRoute = async ({ query }) => {
  type Own = [reference: string, title: string, status: string, pipeline: string];
  const [me, toReview, own, mentions] = await query<[string, [string, string, string[]][], Own[], string[][]]>(
    `{currentUser{username
      r:reviewRequestedMergeRequests(state:opened){nodes{reference(full:true) title ${REVIEWERS}}}
      a:authoredMergeRequests(state:opened,includeAssigned:true){nodes{
        reference(full:true) title detailedMergeStatus headPipeline{status}}}
      todos(action:[mentioned,directly_addressed]){nodes{targetUrl author{username} body}}}}`,
    `data.currentUser.[username,r.nodes[].[reference,title,${PENDING}],
      a.nodes[].[reference,title,detailedMergeStatus,headPipeline.status],
      todos.nodes[].[targetUrl,author.username,body]]`,
  );
  const [due, runs] = await query<[string[][], [ref: string, status: string][]]>(
    `{issues(assigneeUsernames:["${me}"],state:opened,dueBefore:"${daysAgo(-8).slice(0, 10)}"){nodes{
        reference(full:true) title dueDate}}
      projects(membership:true){nodes{
        pipelines(username:"${me}",updatedAfter:"${daysAgo(7).slice(0, 10)}"){nodes{ref status}}}}}`,
    'data.[issues.nodes[].[reference,title,dueDate],projects.nodes[].pipelines.nodes[].[ref,status]]',
  );
  const references = (rows: [string, ...unknown[]][] | string[][]): string[] =>
    rows.map(([each]) => short(each)).sort();
  return {
    reviews: references(toReview.filter(([, , pending]) => pending.includes(me))),
    own: references(own.filter(([, , , pipeline]) => pipeline !== 'FAILED')),
    mentions: mentions.map(([url]) => `#${url?.split('/').at(-1)}`),
    due: references(due),
    failedPipelines: [...new Map(runs.toReversed()).values()].filter((status) => status === 'FAILED').length,
  };
};

const dashboard: PeerRoute = async ({ query }) => {
  type Row = [iid: string, title: string, status: string, author: string, pending: string[], assignees: string[]];
  const rows = await query<Row[]>(
    inShop(`mergeRequests(state:opened){nodes{
      iid title detailedMergeStatus author{username} ${REVIEWERS} assignees{nodes{username}}}}`),
    `data.project.mergeRequests.nodes[].[iid,title,detailedMergeStatus,author.username,${PENDING},
      assignees.nodes[].username]`,
  );
  return Object.fromEntries(
    rows.map(([iid, , status, author, pending, assignees]) => {
      const others = { DISCUSSIONS_NOT_RESOLVED: [author, ...pending], NOT_APPROVED: pending, MERGEABLE: assignees };
      return [iid, (others[status as keyof typeof others] ?? [author]).join()];
    }),
  );
};

const issueContext: PeerRoute = async ({ query }) => {
  const [description, comments, links, mergeRequests] = await query<[string, string[][], unknown[], string[][]]>(
    inShop(`issue(iid:"1"){
      title state description dueDate assignees{nodes{username}} labels{nodes{title}} milestone{title}
      notes(filter:ONLY_COMMENTS){nodes{body author{username} createdAt}}
      linkedWorkItems{nodes{linkType workItem{reference state title}}}
      relatedMergeRequests{nodes{reference state description headPipeline{status} title}}}`),
    `data.project.issue.[description,notes.nodes[].[body,author.username,createdAt],
      linkedWorkItems.nodes[].[linkType,workItem.*],
      relatedMergeRequests.nodes[].[reference,state,description,headPipeline.status,title],
      title,state,dueDate,assignees.nodes[].username,labels.nodes[].title,milestone.title]`,
  );
  return {
    mergeRequests: mergeRequests.map(
      ([reference, state, text = '', pipeline = '']) =>
        `${reference} (${state}, ${/Closes #1\b/.test(text) ? 'closes it, ' : ''}pipeline ${pipeline.toLowerCase()})`,
    ),
    ...{ comments: comments.length, links: links.length },
    attachments: [description, ...comments.flat()].join().match(/\/uploads\//g)?.length,
  };
};

/** JMESPath does the sums. The flaky test is in the log of a failed pipeline whose commit has also passed. */
const insights: PeerRoute = async ({ query }) => {
  type Half = [failed: number, queue: number, duration: number];
  const half = "[length([?status=='FAILED']),avg([].queuedDuration),avg([?status=='SUCCESS'].duration)]";
  const [newer, older, passed, failed] = await query<[Half, Half, string[], [string, string[][]][]]>(
    inShop(`
      all:pipelines(first:100){nodes{status duration queuedDuration}}
      ok:pipelines(status:SUCCESS,first:8){nodes{sha}}
      bad:pipelines(status:FAILED,first:3){nodes{sha ${FAILED_JOBS}}}`),
    `data.project.[all.nodes[:50]|${half},all.nodes[50:]|${half},ok.nodes[].sha,bad.nodes[].[sha,${NAMES_AND_LOGS}]]`,
  );
  const flaky = failed.filter(([sha]) => passed.includes(sha)).flatMap(([, jobs]) => jobs);
  return {
    ...{ failsMore: newer[0] > older[0], queueHasDoubled: newer[1] > 2 * older[1], isSlower: newer[2] > older[2] },
    flaky: [
      ...new Set(flaky.map(([job, log = '']) => `${job} > ${/1\) ([^<]+)/.exec(log)?.[1]?.replace('&gt;', '>')}`)),
    ],
  };
};

type Merged = [iid: string, title: string, labels: string[], mergeCommit: string, commits: string[]];

/** One call, on the bet that the last release is within 20 commits. Here it is. */
export async function unreleased({ query }: PeerTools): Promise<{ merged: Merged[]; loose: string[] }> {
  const [released, commits, all] = await query<[string, [sha: string, title: string][], Merged[]]>(
    inShop(`
      releases(first:1){nodes{commit{shortId}}}
      repository{commits(ref:"HEAD",first:20){nodes{shortId title}}}
      mergeRequests(state:merged,sort:MERGED_AT_DESC,first:20){nodes{
        iid title labels{nodes{title}} mergeCommitSha commits{nodes{shortId}} author{username}}}`),
    `data.project.[releases.nodes[0].commit.shortId,repository.commits.nodes[].[shortId,title],
      mergeRequests.nodes[].[iid,title,labels.nodes[].title,mergeCommitSha,commits.nodes[].shortId,author.username]]`,
  );
  const since = commits.slice(0, commits.map(([sha]) => sha).indexOf(released));
  const brought = ([, , , mergeCommit, own]: Merged, sha: string): boolean =>
    mergeCommit.startsWith(sha) || own.includes(sha);
  return {
    merged: all.filter((each) => since.some(([sha]) => brought(each, sha))),
    loose: since.filter(([sha]) => !all.some((each) => brought(each, sha))).map(([, title]) => title),
  };
}

const releaseNotes: PeerRoute = async (tools) => {
  const { merged, loose } = await unreleased(tools);
  const labelled = (label: string): number[] =>
    numbers(merged.filter(([, , labels]) => labels.includes(label)).map(([iid]) => iid));
  return { feature: labelled('feature'), bug: labelled('bug'), loose };
};

const diagnosis: PeerRoute = async ({ query }) => {
  const jobs = await query<[string, string][]>(
    inShop(`mergeRequest(iid:"3"){headPipeline{${FAILED_JOBS}}}`),
    `data.project.mergeRequest.headPipeline.${NAMES_AND_LOGS}`,
  );
  return jobs.map(([name, log]) => [name, causeIn(log)]);
};

export const PEER_QUESTIONS: Record<string, PeerRoute> = {
  'Sprint status': sprintStatus,
  'user.inbox': inbox,
  'merge_request.dashboard': dashboard,
  'issue.context': issueContext,
  'pipeline.insights': insights,
  'release.notes': releaseNotes,
  'Diagnose a failed pipeline': diagnosis,
};
