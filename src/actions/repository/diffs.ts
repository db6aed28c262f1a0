import { flag, inProject, rest, text } from '../../core/action/index.js';
import { noteWithheld } from '../diff/withheld.js';
import { type RefComparison, diffView } from '../entities/diff.js';
import { commitRow } from '../entities/commit.js';
import { inCommit } from './params.js';

const withheld = noteWithheld('repository.file_get reads either side.');
const unidiff = flag('Add ---/+++ file headers').needing({ version: '16.5' });

export const diffs = [
  rest({
    id: 'repository.commit_diff',
    tool: 'gitlab_commit_diff',
    kind: 'read',
    description: 'Show what one commit changed, file by file.',
    keywords: 'patch changes',
    route: 'GET /projects/:project_id/repository/commits/:sha/diff',
    params: { ...inCommit, unidiff },
    reshape: withheld,
    list: 'diffs',
    show: diffView,
  }),
  rest({
    id: 'repository.compare',
    everyday: true,
    kind: 'read',
    description: 'Compare two branches, tags or commits: the commits and the diff between them.',
    keywords: 'difference changes since ahead behind diverged not in yet',
    route: 'GET /projects/:project_id/repository/compare',
    params: {
      ...inProject,
      from: text('The base').required(),
      to: text().required(),
      straight: flag('from..to; by default it is from...to, from their merge base'),
      unidiff,
    },
    reshape(comparison: RefComparison | undefined, input, call) {
      if (comparison?.compare_timeout)
        call.note('This is over the limits of GitLab, so files may be missing from diffs. Compare a shorter range.');
      return withheld(comparison, input, call);
    },
    show: ['web_url', ...commitRow.map((field) => `commits.${field}`), ...diffView.map((field) => `diffs.${field}`)],
  }),
];
