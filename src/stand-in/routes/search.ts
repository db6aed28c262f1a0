/** GitLab's basic search, by substring. */
import { holds } from '../filters.js';
import { ancestry, filesOf, resolve } from '../git.js';
import { isAbout } from '../issuable-filters.js';
import { inBrief, listed } from '../issuables.js';
import type { Json } from '../json.js';
import { inherited, REACHES, rowsOf, showCommit, showUser, within } from '../lookup.js';
import { page } from '../paging.js';
import type { IssuableKind } from '../records.js';
import { oneOf, route, type RouteCall, text } from '../route.js';
import { pathMatcher } from '../script.js';
import type { ProjectRecord } from '../state.js';
import { notesOf } from '../threads.js';
import { textOf } from '../trees.js';
import { allMembers } from './members.js';
import { showMilestone } from './milestones.js';
import { showNote } from './notes.js';
import { showProject } from './projects.js';

type SearchScope = (call: RouteCall, project: ProjectRecord, term: string) => Json[];

const CONTEXT_LINES = 2;
const FILE_FILTER = /(?:^|\s)(filename|path|extension):(\S+)/g;

/** Takes `filename:`, `path:` and `extension:` out of the term. */
function inTexts(texts: [path: string, content: string][], search: string, more: Json): Json[] {
  const term = search
    .replace(FILE_FILTER, '')
    .trim()
    .replace(/^"(.*)"$/, '$1');
  const patterns = [...search.matchAll(FILE_FILTER)].map(([, kind, value]) =>
    pathMatcher(kind === 'extension' ? `*.${value}` : `*${value}*`),
  );
  return texts.flatMap(([path, content]) => {
    if (!patterns.every((pattern) => pattern.test(path))) return [];
    const lines = content.split('\n');
    const hits = term ? lines.flatMap((line, index) => (holds([line], term) ? index : [])) : [];
    const starts = hits.filter((hit, index) => hit - (hits[index - 1] ?? -Infinity) > CONTEXT_LINES);
    return (starts.length === 0 && holds([path], term) ? [0] : starts).map((hit) => {
      const start = Math.max(0, hit - CONTEXT_LINES);
      const data = `${lines.slice(start, hit + CONTEXT_LINES + 1).join('\n')}\n`;
      return { basename: path.replace(/\.\w+$/, ''), path, filename: path, startline: start + 1, data, ...more };
    });
  });
}

const issuables =
  (kind: IssuableKind): SearchScope =>
  (call, project, term) =>
    listed(call, [project], kind)
      .filter((row) => isAbout(row, term, call) && [row.state, 'all'].includes(text(call, 'state') ?? 'all'))
      .map(inBrief)
      .reverse();

const SCOPES: Record<string, SearchScope> = {
  projects: (call, project, term) =>
    holds([project.name, project.path, project.description], term) ? [showProject(call, project)] : [],
  issues: issuables('issues'),
  merge_requests: issuables('mergeRequests'),
  milestones: (call, project, term) =>
    inherited(call.state, project, 'milestones')
      .filter(({ title, description }) => holds([title, description], term))
      .map((row) => showMilestone(call, row)),
  users: (call, project, term) =>
    call.state.users
      .filter(({ id }) => allMembers(call.state, project).some((member) => member.id === id))
      .filter(({ username, name }) => holds([username, name], term))
      .map((user): Json => showUser(call, user)),
  notes: (call, project, term) =>
    [...project.issues, ...project.mergeRequests].flatMap((row) =>
      notesOf(project, row)
        .filter(({ system, body }) => !system && holds([body], term))
        .map((note) => showNote(call, row, note)),
    ),
  commits: (call, project, term) =>
    ancestry(project, resolve(project, text(call, 'ref')))
      .filter(({ title, body }) => holds([title, body], term))
      .map((commit) => ({ ...showCommit(call, commit), project_id: project.id })),
  blobs(call, project, term) {
    const ref = text(call, 'ref') ?? project.default_branch;
    const texts = [...filesOf(resolve(project, ref))].map(([path, blob]): [string, string] => [path, textOf(blob)]);
    return inTexts(texts, term, { ref, project_id: project.id });
  },
  wiki_blobs(call, project, term) {
    const pages = rowsOf<{ slug: string; content: string }>(call.state, project, 'wikis');
    const texts = pages.map(({ slug, content }): [string, string] => [`${slug}.md`, content]);
    return inTexts(texts, term, { ref: 'main', project_id: project.id });
  },
  snippet_titles: () => [],
};

export const search = REACHES.map(([at, projects]) =>
  route(`GET ${at}/search`, 'scope* search* state ref page per_page', (call) => {
    const scope = SCOPES[oneOf(call, 'scope', Object.keys(SCOPES)) ?? ''] as SearchScope;
    const rows = projects(call).flatMap((project) =>
      scope(within(call, project.id), project, text(call, 'search') ?? ''),
    );
    // Projects share users and milestones.
    return page(call, [...new Map(rows.map((row) => [row.web_url ?? row, row])).values()]);
  }),
);
