// Pipelines, refs and releases.
import type { JsonObject } from '../../../../../core/common/json.js';
import { essential, type Report } from '../report.js';
import { columns, fileStats, only, releaseGaps, rowsOf } from '../shapes.js';
import { latestPipeline, ofProject, paged, project } from './common.js';

const range = ({ from, to }: Record<string, string | undefined>): JsonObject => ({ from, to });

/** A project given so also says which pipeline is meant. */
const LINK_TO_A_RUN = /\/-\/(pipelines|jobs|merge_requests)\/\d|!\d+$/;

export default [
  {
    name: 'summarize_pipeline_status',
    description: "Tell how the default branch's latest pipeline stands",
    takes: 'project_id*',
    task: "Tell how the default branch's latest pipeline stands, with its jobs by outcome. Set apart failures that are allowed. If it failed, pipeline.diagnose gives the cause.",
    sections: [
      latestPipeline('The pipeline'),
      ofProject(
        'Its jobs',
        'job.list',
        paged((_, { id }) => ({ pipeline_id: id })),
      ),
      ofProject('Its downstream pipelines', 'job.list_bridges', (_, { id }) => ({ pipeline_id: id })),
    ],
  },
  {
    name: 'fix_pipeline',
    description: "Find out why a pipeline failed, and fix it. By default the default branch's",
    takes: 'project_id* pipeline_id merge_request_iid ref',
    task: 'Fix this pipeline. From the diagnosis, tell whether the cause is the code, the CI configuration or the infrastructure, and read the files that it names. Show me the smallest fix; do not turn a check off to make it pass. Once I agree, commit it with repository.edit, on a new branch if this one is protected, and follow the new pipeline with pipeline.wait. If only the infrastructure failed, offer job.retry instead. If nothing failed, say so.',
    sections: [
      project,
      essential(
        ofProject(
          'The diagnosis',
          'pipeline.diagnose',
          ({ project_id = '', pipeline_id, merge_request_iid, ref }, { default_branch }) =>
            (pipeline_id ?? merge_request_iid ?? ref ?? LINK_TO_A_RUN.test(project_id))
              ? { pipeline_id, merge_request_iid, ref }
              : { ref: default_branch },
        ),
      ),
    ],
  },
  {
    name: 'generate_release_notes',
    description: 'Write release notes for the changes between two refs',
    takes: 'project_id* from* to=HEAD',
    task: "Write release notes from this draft, for the project's users: breaking changes first, then features, then fixes. Keep each merge request's number, leave out what users cannot notice, and thank the contributors.",
    sections: [
      ofProject('What was merged', 'release.notes', ({ from, to }) => ({ from, to: to === 'HEAD' ? undefined : to })),
    ],
  },
  {
    name: 'compare_branches',
    description: 'Tell what one branch or tag has that another lacks',
    takes: 'project_id* from* to*',
    task: 'Tell what the ref "to" has that "from" lacks: the themes of its commits, the areas that it changes, and what needs care in a merge.',
    sections: [
      ofProject('The differences', 'repository.compare', range, (data) => ({
        commits: data.commits,
        files: fileStats(rowsOf(data, 'diffs')),
      })),
    ],
  },
  {
    name: 'audit_commit_hygiene',
    description: 'Judge the commit messages between two refs',
    takes: 'project_id* from* to=HEAD',
    task: 'Judge these commit messages: a clear subject, one convention, a body that says why, and no leftovers such as "wip" or "fixup!". Leave merge commits aside. Give the share that is good, and rewrite the worst five.',
    sections: [
      ofProject(
        'The commits',
        'repository.commit_list',
        paged(({ from, to }) => ({ ref_name: `${from}..${to}`, fields: ['message'] })),
        columns('commits', 'short_id author_name message'),
      ),
      // So that a misspelt end fails, and does not read as an empty range.
      ...['from', 'to'].map((end) =>
        essential(
          ofProject(
            `The commit of "${end}"`,
            'repository.commit_get',
            (given) => ({ sha: given[end] }),
            only('short_id title'),
          ),
        ),
      ),
    ],
  },
  {
    name: 'release_readiness',
    description: 'Tell what stands in the way of releasing a branch. By default the default branch',
    takes: 'project_id* branch',
    task: 'Say whether this branch is ready to release. List what stands in the way, the most serious first, with who can clear it.',
    sections: [
      project,
      essential(
        ofProject('The branch', 'branch.get', ({ branch }, lead) => ({ branch_name: branch ?? lead.default_branch })),
      ),
      essential(
        ofProject('Open merge requests into it', 'merge_request.dashboard', ({ branch }, lead) => ({
          target_branch: branch ?? lead.default_branch,
        })),
      ),
      latestPipeline('Its latest pipeline'),
      {
        ...ofProject('What a release would hold', 'release.notes', ({ branch }) => ({ to: branch })),
        mayNeedMore: true,
      },
    ],
  },
  {
    name: 'release_cadence',
    description: 'Tell how often a project releases',
    takes: 'project_id* days=90',
    task: 'Tell how often this project releases, how regularly, and whether the next release is overdue. Each row has the days since the release before it.',
    sections: [
      ofProject(
        'Releases of the period',
        'release.list',
        paged(() => ({ fields: ['upcoming_release'] })),
        (data, _, { since }) => releaseGaps(data, since),
      ),
    ],
  },
  {
    name: 'project_contributors',
    description: "Rank a project's contributors",
    takes: 'project_id*',
    task: "Rank this project's contributors by commits, joining the entries that are one person. Tell who is active lately, by commits and lines, and whether the work rests on too few people.",
    sections: [
      ofProject(
        'All time',
        'repository.contributors',
        paged(() => ({ order_by: 'commits', sort: 'desc' })),
      ),
      ofProject(
        'The latest commits',
        'repository.commit_list',
        paged(() => ({ with_stats: true })),
        linesByAuthor,
      ),
    ],
  },
] satisfies Report[];

/** GitLab's list of contributors has no true counts of lines. */
function linesByAuthor(data: JsonObject): JsonObject {
  const commits = rowsOf(data, 'commits') as { author_name?: string; stats?: Record<string, number> }[];
  const authors = new Map<unknown, { name?: string; commits: number; added: number; removed: number }>();
  for (const { author_name: name, stats } of commits) {
    const row = authors.get(name) ?? { name, commits: 0, added: 0, removed: 0 };
    row.commits++;
    row.added += stats?.additions ?? 0;
    row.removed += stats?.deletions ?? 0;
    authors.set(name, row);
  }
  return { commits_counted: commits.length, authors: [...authors.values()] };
}
