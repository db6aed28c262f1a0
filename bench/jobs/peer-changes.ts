// The peer's best route for each job that changes something.
import { groupBy } from '../../src/core/action/index.js';
import { areaOf, daysAgo, FAREWELL, FIX, ownerOf, priorityOf, project_id, replyOn } from '../../test/jobs/jobs.js';
import { BUILDS, LONG_FILE, PROPOSAL } from './inputs.js';
import { notesFor, REVIEW, TAG, TYPO } from './more-jobs.js';
import { FAILED_JOBS, inShop, NAMES_AND_LOGS, type PeerRoute, unreleased } from './peer-questions.js';

const quoted = (value: unknown): string => JSON.stringify(value);

/** The file is short, so one request with the commit and the merge request beats `update_file_patch`. */
const fixPipeline: PeerRoute = async ({ call, query, mutate }) => {
  const ref = 'free-shipping';
  const [target, [[, log]]] = await query<[string, [[string, string]]]>(
    inShop(`repository{rootRef} pipelines(ref:"${ref}",first:1){nodes{${FAILED_JOBS}}}`),
    `data.project.[repository.rootRef,pipelines.nodes[0].${NAMES_AND_LOGS}]`,
  );
  const file_path = FIX.fileIn(log);
  const source = await call<string>('get_file_contents', { project_id, file_path, ref }, 'content');
  const { old_text, new_text } = FIX.edit(source);
  const action = `{action:UPDATE,filePath:"${file_path}",content:${quoted(source.replace(old_text, new_text))}}`;
  await mutate([
    `commitCreate(input:{projectPath:"${project_id}",branch:"${ref}",message:"${FIX.message}",actions:[${action}]})`,
    `mergeRequestCreate(input:{
      projectPath:"${project_id}",sourceBranch:"${ref}",targetBranch:"${target}",title:"${FIX.message}"})`,
  ]);
};

/** One bulk update for each pair of area and priority. */
const triage: PeerRoute = async ({ query, mutate }) => {
  type Pairs = [string, string][];
  const [issues, milestone, named] = await query<[Pairs, string, Pairs]>(
    `{users(usernames:["backend-dev","frontend-dev"]){nodes{username id}}
      project(fullPath:"${project_id}"){
        issues(labelName:["bug","needs-triage"],state:opened){nodes{id title}}
        labels(includeAncestorGroups:true){nodes{title id}}
        milestones(searchTitle:"Sprint 15"){nodes{id}}}}`,
    `data.[project.issues.nodes[].[id,title],project.milestones.nodes[0].id,
      [users.nodes[].[username,id],project.labels.nodes[].[title,id]][]]`,
  );
  const ids = new Map(named);
  const groups = groupBy(issues, ([, title]) => `${areaOf(title)} ${priorityOf(title)}`);
  const updates = [...groups.values()].map((group) => {
    const [[, title]] = group as [[string, string]];
    const labels = [`area::${areaOf(title)}`, `priority::${priorityOf(title)}`].map((name) => ids.get(name));
    return `workItemBulkUpdate(input:{fullPath:$p,ids:${quoted(group.map(([id]) => id))},milestoneWidget:$m,
      labelsWidget:{addLabelIds:${quoted(labels)},removeLabelIds:$r},
      assigneesWidget:$${ownerOf(title) === 'backend-dev' ? 'b' : 'f'}})`;
  });
  await mutate(updates, {
    p: ['ID!', project_id],
    m: ['WorkItemWidgetMilestoneInput', { milestoneId: milestone }],
    r: ['[LabelID!]', [ids.get('needs-triage')]],
    b: ['WorkItemWidgetAssigneesInput', { assigneeIds: [ids.get('backend-dev')] }],
    f: ['WorkItemWidgetAssigneesInput', { assigneeIds: [ids.get('frontend-dev')] }],
  });
};

/** A quick action closes each issue with its comment. */
const closeStale: PeerRoute = async ({ query, mutate }) => {
  const ids = await query<string[]>(
    inShop(`issues(state:opened,updatedBefore:"${daysAgo(90).slice(0, 10)}"){nodes{id}}`),
    'data.project.issues.nodes[].id',
  );
  const notes = ids.map((id) => `createNote(input:{noteableId:"${id}",body:$b})`);
  await mutate(notes, { b: ['String!', `${FAREWELL}\n/close`] });
};

const answerThreads: PeerRoute = async ({ query, mutate }) => {
  const [id, threads] = await query<[string, [id: string, line: number][]]>(
    inShop(`mergeRequest(iid:"8"){id discussions{nodes{
      id resolvable resolved notes{nodes{body author{username} position{filePath newLine}}}}}}`),
    `data.project.mergeRequest.[id,discussions.nodes[?resolvable&&!resolved].[
      id,notes.nodes[0].position.newLine,notes.nodes[0].position.filePath,notes.nodes[].[author.username,body]]]`,
  );
  await mutate(
    threads.flatMap(([thread, line]) => [
      `createNote(input:{noteableId:$n,discussionId:"${thread}",body:"${replyOn(line)}"})`,
      `discussionToggleResolve(input:{id:"${thread}",resolve:true})`,
    ]),
    { n: ['NoteableID!', id] },
  );
};

/** Only the raw REST tool gives the diff and its commits together. */
const review: PeerRoute = async ({ call, mutate }) => {
  const [id, refs, files] = await call<[number, Record<string, string>, [string, string][]]>(
    'gitlab_api_request',
    { path: `projects/${encodeURIComponent(project_id)}/merge_requests/${PROPOSAL.iid}/changes` },
    '[id,diff_refs,changes[].[new_path,diff],title,description]',
  );
  const comments = files.flatMap(([path, diff]) =>
    // Each file is new, so its diff is a header and then its lines.
    diff.split('\n').flatMap((line, number) =>
      REVIEW.isFault(line)
        ? `createDiffNote(input:{noteableId:$n,body:"${REVIEW.comment}",position:{
            baseSha:$b,startSha:$s,headSha:$h,paths:{oldPath:"${path}",newPath:"${path}"},newLine:${number}}})`
        : [],
    ),
  );
  await mutate([...comments, `createNote(input:{noteableId:$n,body:"${REVIEW.summary}"})`], {
    n: ['NoteableID!', `gid://gitlab/MergeRequest/${id}`],
    ...{ b: ['String', refs.base_sha], s: ['String!', refs.start_sha], h: ['String!', refs.head_sha] },
  });
};

/** The files become attachments, since it cannot put them into a package. */
const release: PeerRoute = async (tools) => {
  const upload = (name: string): Promise<string> =>
    tools.call('upload_markdown', { project_id, file_path: `${BUILDS.folder}/${name}` }, 'full_path');
  const [{ merged, loose }, paths] = await Promise.all([unreleased(tools), Promise.all(BUILDS.names.map(upload))]);
  const links = BUILDS.names.map((name, index) => ({ name, url: `https://gitlab.example.com${paths[index]}` }));
  const description = notesFor([...merged.map(([, title]) => title), ...loose]);
  await tools.call(
    'create_release',
    { project_id, tag_name: TAG, ref: 'main', description, assets: { links } },
    'status',
  );
};

const edit: PeerRoute = ({ call }) =>
  call(
    'update_file_patch',
    {
      ...{ project_id, file_path: LONG_FILE.path, branch: 'main', commit_message: 'Fix a typo' },
      patch_type: 'search_replace',
      patch: `<<<<<<< SEARCH\n${TYPO.old_text}\n=======\n${TYPO.new_text}\n>>>>>>> REPLACE`,
    },
    'status',
  );

export const PEER_CHANGES: Record<string, PeerRoute> = {
  'Fix a failing pipeline': fixPipeline,
  'Triage 60 bugs': triage,
  'Close 45 stale issues with a comment': closeStale,
  'Answer and resolve 6 threads': answerThreads,
  'Review a merge request': review,
  'Publish a release with 4 files': release,
  'Edit one word of 2,000 lines': edit,
};

/** Its default tools and the others that its routes use, so that it spends no call on `discover_tools`. */
export const PEER_SETTINGS = {
  GITLAB_TOOLSETS: 'core,api',
  GITLAB_TOOLS: 'execute_graphql,update_file_patch,upload_markdown,create_release',
};
