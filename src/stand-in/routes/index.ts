import type { ServedRoute } from '../route.js';
import { attachments } from './attachments.js';
import { ci } from './ci.js';
import { ciControl } from './ci-control.js';
import { ciResults } from './ci-results.js';
import { commitNotes } from './commit-notes.js';
import { commits } from './commits.js';
import { environments } from './environments.js';
import { files } from './files.js';
import { history } from './history.js';
import { issuableExtras } from './issuable-extras.js';
import { issueLinks } from './issue-links.js';
import { issues } from './issues.js';
import { labels } from './labels.js';
import { members } from './members.js';
import { mergeRequests } from './merge-requests.js';
import { milestones } from './milestones.js';
import { namespaces } from './namespaces.js';
import { notes } from './notes.js';
import { packages } from './packages.js';
import { projectLists } from './project-lists.js';
import { projects } from './projects.js';
import { releases } from './releases.js';
import { repository } from './repository.js';
import { reviews } from './reviews.js';
import { runners } from './runners.js';
import { search } from './search.js';
import { settings } from './settings.js';
import { snippets } from './snippets.js';
import { suggestions } from './suggestions.js';
import { todos } from './todos.js';
import { uploads } from './uploads.js';
import { users } from './users.js';
import { wikis } from './wikis.js';

/** One file for each area of GitLab. The first route that matches answers. */
export const routes: ServedRoute[] = [
  attachments,
  ci,
  ciControl,
  ciResults,
  commitNotes,
  commits,
  environments,
  files,
  history,
  issuableExtras,
  issueLinks,
  issues,
  labels,
  members,
  mergeRequests,
  milestones,
  namespaces,
  notes,
  packages,
  projectLists,
  projects,
  releases,
  repository,
  reviews,
  runners,
  search,
  settings,
  snippets,
  suggestions,
  todos,
  uploads,
  users,
  wikis,
].flat();
