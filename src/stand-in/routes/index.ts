import type { ServedRoute } from '../route.js';
import { attachments } from './attachments.js';
import { ci } from './ci.js';
import { ciResults } from './ci-results.js';
import { history } from './history.js';
import { issueReads } from './issue-reads.js';
import { issues } from './issues.js';
import { mergeRequestLists } from './merge-request-lists.js';
import { namespaces } from './namespaces.js';
import { packages } from './packages.js';
import { projects } from './projects.js';
import { releases } from './releases.js';
import { repository } from './repository.js';
import { reviews } from './reviews.js';
import { uploads } from './uploads.js';
import { users } from './users.js';

/** One file for each area of GitLab. The first route that matches answers. */
export const routes: ServedRoute[] = [
  attachments,
  ci,
  ciResults,
  history,
  issueReads,
  issues,
  mergeRequestLists,
  namespaces,
  packages,
  projects,
  releases,
  repository,
  reviews,
  uploads,
  users,
].flat();
