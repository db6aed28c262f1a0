// Which changes let more people see something. Where GitLab's reply lacks a setting, the change is taken to do so.
import { type Call, type JsonObject, quote, unlessMissing } from '../../core/action/index.js';

/** From the narrowest. */
export const VISIBILITIES = ['private', 'internal', 'public'] as const;
const AUDIENCES = ['its members', 'every signed-in user', 'everyone'];
const [MEMBERS, EVERYONE] = [0, 2];

/** By parameter: the project's field that holds the feature's level, and what the feature shows. */
const FEATURES = {
  issues_enabled: ['issues_access_level', 'issues'],
  merge_requests_enabled: ['merge_requests_access_level', 'merge requests'],
  jobs_enabled: ['builds_access_level', 'pipelines'],
  wiki_enabled: ['wiki_access_level', 'wiki'],
  packages_enabled: ['packages_enabled', 'packages'],
  snippets_access_level: ['snippets_access_level', 'snippets'],
  container_registry_access_level: ['container_registry_access_level', 'container images'],
  package_registry_access_level: ['package_registry_access_level', 'packages'],
  pages_access_level: ['pages_access_level', 'Pages site'],
} as const;

const rankOf = (visibility: unknown): number => VISIBILITIES.findIndex((each) => each === visibility);

export const isWider = (after: unknown, before: unknown): boolean => rankOf(after) > rankOf(before);

/** The danger of giving `subject` a visibility, where it has been private or has not existed. */
export function publishing(subject: string, visibility: unknown): string | false {
  const audience = rankOf(visibility);
  return audience > MEMBERS && `make ${subject} ${visibility as string}, visible to ${AUDIENCES[audience]}`;
}

/** The danger of having GitLab send `what` to a URL. The rest of the URL may be a secret. */
export function sending(what: string, url: string): string {
  const host = /^\w+:\/\/(?:[^/?#]*@)?([^/?#]+)/.exec(url.trim())?.[1];
  return `send ${what} to ${host ? quote(host) : 'that address'}`;
}

/** Asks before an update opens a project or group to more people. It is read only if some value could. */
export async function confirmOpening(
  call: Call,
  noun: 'project' | 'group',
  changes: JsonObject,
  read: () => Promise<JsonObject>,
): Promise<void> {
  if (openings(noun, changes, {}).length === 0) return;
  const dangers = openings(noun, changes, (await unlessMissing(read())) ?? {});
  if (dangers.length > 0) await call.confirm(dangers.join(' and '));
}

function openings(noun: string, changes: JsonObject, now: JsonObject): string[] {
  const visibility = rankOf(changes.visibility ?? now.visibility ?? 'public');
  // `enabled` means whoever can see the project, and `public` everyone, even in a private project.
  const audienceOf = (level: unknown): number =>
    level === 'public' ? EVERYONE : level === 'enabled' || level === true ? visibility : MEMBERS;

  const features = Object.entries(FEATURES).map(([param, [field, content]]) => {
    const audience = audienceOf(changes[param]);
    return audience > audienceOf(now[field]) && `open the project's ${content} to ${AUDIENCES[audience]}`;
  });
  return [
    isWider(changes.visibility, now.visibility) && publishing(`the ${noun}`, changes.visibility),
    ...features,
    changes.public_builds === true &&
      now.public_jobs !== true &&
      'show job logs and artifacts to all who can see the project',
  ].filter((danger) => danger !== false);
}
