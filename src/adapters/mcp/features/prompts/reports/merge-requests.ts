import { countedBy, essential, type Report, type Section } from '../report.js';
import { fileStats, only, rowsOf } from '../shapes.js';
import { type Filters, memberRows, ofProject, OPEN, paged } from './common.js';

const takes = 'project_id* merge_request_iid*';

function ofMergeRequest(title: string, action: string, more?: object, shape?: Section['shape']): Section {
  const filters: Filters = ({ merge_request_iid }) => ({ merge_request_iid, ...more });
  return ofProject(title, action, filters, shape);
}

const overview = ofMergeRequest(
  'The merge request',
  'merge_request.get',
  {},
  only(`
  iid title description state draft author.username reviewers.username source_branch target_branch labels
  changes_count has_conflicts detailed_merge_status head_pipeline.status`),
);

const files = essential(
  ofMergeRequest('Changed files', 'mr_review.changes_get', { max_rows: 100 }, (data) => ({
    files: fileStats(rowsOf(data, 'changes')),
  })),
);

/** It pages by its own budget, so its cursor stays true. */
function context(max_tokens: number): Section {
  return ofMergeRequest('The merge request, its open threads and its diff', 'merge_request.review_context', {
    max_tokens,
  });
}

export default [
  {
    name: 'summarize_mr_changes',
    description: 'Summarize what a merge request changes',
    takes,
    task: 'Summarize this merge request in a few sentences. Then list its files by area, with the kind of change to each.',
    sections: [overview, files],
  },
  {
    name: 'review_mr',
    description: 'Review a merge request, riskiest files first',
    takes,
    task: 'Review this merge request. Read every file, following the cursor if there is one, and take the riskiest first: permissions, stored data, money, CI. For each finding give the file and line, the case that goes wrong, and whether it blocks the merge. End with a verdict. Post nothing until I ask; then send it all with mr_review.submit.',
    sections: [context(7000)],
  },
  {
    name: 'suggest_mr_reviewers',
    description: 'Suggest reviewers for a merge request',
    takes,
    task: 'Suggest two or three reviewers for this merge request, with a reason for each. Choose among active members, never the author. Prefer those whom an approval rule names, and those with few open reviews. repository.commit_list with a path tells who knows a file.',
    sections: [
      overview,
      files,
      ofProject('Members', 'project.members', paged(), memberRows),
      ofMergeRequest('Approvals', 'merge_request.approval_config'),
      ofProject('Open reviews of each', 'merge_request.list', () => ({ ...OPEN, ...countedBy('reviewers') })),
    ],
  },
  {
    name: 'mr_risk_assessment',
    description: 'Rate the risk of merging a merge request',
    takes,
    task: 'Rate the risk of merging this as LOW, MEDIUM, HIGH or CRITICAL. Weigh its size, sensitive paths (sign-in, payments, migrations, CI, dependencies), changes without tests, conflicts and its pipeline. Give the reasons, and what would lower the risk.',
    sections: [overview, files],
  },
  {
    name: 'mr_description_quality',
    description: "Score a merge request's description, and improve it",
    takes,
    task: "Score this merge request's description from 0 to 5 on each of: context, links to issues, evidence of testing, and rollout notes. Then draft a better one. Mark what only the author can know, and invent none of it.",
    sections: [overview, files, ofMergeRequest('Commits', 'merge_request.commits')],
  },
  {
    name: 'address_review',
    description: "Work through a merge request's open review threads",
    takes,
    task: 'Address the open threads of this merge request. For each, say whether it asks for a change, needs an answer, or is already settled by the diff. Show me your plan first. Once I agree, commit the changes to the source branch with repository.edit, then answer each thread with mr_review.submit, and resolve only those that are settled.',
    sections: [context(7000)],
  },
] satisfies Report[];
