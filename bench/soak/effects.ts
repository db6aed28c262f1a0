import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { JsonObject } from '../../src/core/common/json.js';
import { filesIn } from './leftovers.js';
import { sha256 } from './long-actions.js';
import type { Rig } from './server.js';

/** All that exists on GitLab and in the download folder, one sorted line for each thing, without ids. */
export function effectsOn({ gitlab: { state }, folder }: Rig): string[] {
  // A transfer that GitLab has queued will land.
  for (const { settle } of state.transfers.values()) settle();
  const onGitLab = state.projects.flatMap((project) => [
    `project ${project.path} in ${project.namespace_id}`,
    ...project.uploads.map((file) => `upload ${file.filename} ${file.sha256}`),
    ...project.packages.flatMap(({ files }) => files.map((file) => `package file ${file.filename} ${file.sha256}`)),
    ...project.tags.map(({ name }) => `tag ${name}`),
    ...project.releases.flatMap(({ tag_name, links }) => [
      `release ${tag_name}`,
      ...links.map((l) => `link ${l.name}`),
    ]),
    ...[...project.issues, ...project.mergeRequests].map(({ title }) => `titled ${String(title)}`),
    ...Object.values(project.reviews).flatMap(({ discussions, drafts, approvers }) => [
      ...discussions.flatMap(({ notes }) => (notes as JsonObject[]).map(({ body }) => `comment ${String(body)}`)),
      ...drafts.map(({ note }) => `draft comment ${note}`),
      ...approvers.map((id) => `approval by ${id}`),
    ]),
  ]);
  const groups = state.namespaces.map(({ path, parent_id }) => `group ${path} in ${parent_id}`);
  const saved = filesIn(folder)
    .filter((file) => !file.startsWith(join(folder, 'in')))
    .map((file) => `saved ${basename(file)} ${sha256(readFileSync(file))}`);
  return [...onGitLab, ...groups, ...saved].sort();
}

/** What is left of `effects` once each of `allowed` has been taken out one time. */
export function beyond(effects: string[], allowed: string[]): string[] {
  const left = [...allowed];
  return effects.filter((effect) => !left.includes(effect) || !left.splice(left.indexOf(effect), 1));
}
