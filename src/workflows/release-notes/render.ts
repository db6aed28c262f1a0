import type { JsonObject } from '../../core/action/index.js';
import { countOf } from '../wording.js';

export interface NotedCommit {
  readonly sha: string;
  readonly title: string;
  readonly author: string;
}

export type ReleaseNotes = {
  from?: string;
  to: string;
  commit_count: number;
  groups: { label?: string; merge_requests: { iid: number; title: string; author?: string }[] }[];
  loose_commits: NotedCommit[];
  unchecked_commits?: NotedCommit[];
};

/** Markdown that can be a release's description as it is. */
export function renderNotes(data: JsonObject): string {
  const { from, to, commit_count, groups, loose_commits, unchecked_commits = [] } = data as ReleaseNotes;
  const sections = [
    ...groups.map(({ label = 'Other', merge_requests }) => ({
      heading: label,
      lines: merge_requests.map(
        ({ iid, title, author }) => `- !${iid} ${asText(title)}${author ? ` (@${author})` : ''}`,
      ),
    })),
    { heading: 'Commits without a merge request', lines: loose_commits.map(commitLine) },
    { heading: 'Commits not checked for a merge request', lines: unchecked_commits.map(commitLine) },
  ].filter(({ lines }) => lines.length > 0);
  const span = `${from ? `from ${asText(from)}` : 'from the start'} to ${asText(to)}`;
  return [
    `${countOf(commit_count, 'commit')} ${span}.`,
    ...sections.map(({ heading, lines }) => [`### ${asText(heading)}`, ...lines].join('\n')),
  ].join('\n\n');
}

function commitLine({ sha, title, author }: NotedCommit): string {
  return `- ${sha} ${asText(title)} (${asText(author)})`;
}

/** A title must not become a link, an image or HTML. An underscore inside a word is no markup. */
function asText(text: string): string {
  return text.replace(/[\\`*[<]|(?<![a-z\d])_/gi, '\\$&');
}
