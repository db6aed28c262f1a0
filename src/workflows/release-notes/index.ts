import { commaList, defineAction, groupBy, inProject, text } from '../../core/action/index.js';
import { Survey } from '../survey.js';
import { oneLine } from '../wording.js';
import { attribute } from './attribute.js';
import { labelChooser } from './labels.js';
import { guessMerged, listMerged } from './merged.js';
import { type RangeCommit, readEnds, readRange } from './range.js';
import { type NotedCommit, type ReleaseNotes, renderNotes } from './render.js';

const TITLE_LENGTH = 255;

const notes = defineAction({
  id: 'release.notes',
  kind: 'read',
  description:
    'Draft release notes in one call: the merge requests merged between two tags or refs, grouped by label, and the commits that came without one.',
  knownAs: 'release_notes',
  topic: '',
  keywords: 'changelog draft shipped version generate write',
  uses: [
    'project.get',
    'tag.list',
    'repository.commit_get',
    'repository.commit_list',
    'repository.merge_base',
    'repository.commit_merge_requests',
    'merge_request.list',
  ],
  params: {
    ...inProject,
    from: text('Tag, branch or commit; by default the last tag before to'),
    to: text('By default the default branch'),
    labels: commaList('The labels to group by, in order'),
  },
  async run(input, call): Promise<ReleaseNotes> {
    const survey = new Survey(call, 'Listing the commits and merge requests');
    const ends = await readEnds(call, input);
    const guess = guessMerged(call, ends);
    const range = await readRange(call, ends);
    const { merged, loose, unchecked } = await attribute(survey, range, await listMerged(survey, range, guess));
    survey.noteMissed();

    const { order, labelOf } = labelChooser(merged, input.labels);
    const byLabel = groupBy(merged, labelOf);
    const groups = [...order, undefined].flatMap((label) => {
      const merge_requests = byLabel
        .get(label)
        ?.map(({ iid, title, author }) => ({ iid, title: oneLine(title, TITLE_LENGTH), author: author?.username }));
      return merge_requests ? [{ label, merge_requests }] : [];
    });
    return {
      from: range.from,
      to: range.to,
      commit_count: range.commits.length,
      groups,
      loose_commits: loose.map(noted),
      ...(unchecked.length > 0 && { unchecked_commits: unchecked.map(noted) }),
    };
  },
  render: renderNotes,
});

export default [notes];

function noted({ id, title, author_name }: RangeCommit): NotedCommit {
  return { sha: `${id}`.slice(0, 8), title: oneLine(title, TITLE_LENGTH), author: oneLine(author_name, 60) };
}
