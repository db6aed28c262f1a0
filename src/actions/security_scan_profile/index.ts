import {
  ActionError,
  type Call,
  fields,
  fullPathOf,
  globalId,
  graphql,
  graphqlGet,
  inProject,
  type JsonObject,
  quote,
  text,
} from '../../core/action/index.js';
import { ULTIMATE } from '../params/needs.js';
import { groupsAndProjects } from '../params/security.js';

const needs = { ...ULTIMATE, version: '18.9', role: 'Maintainer' } as const;

/** GitLab looks for it in the top-level group of the targets, so it names no place. */
const profile = text("Its id, or a scan type for GitLab's own: sast, secret_detection, dependency_scanning")
  .takingId()
  .reading((value) => value.trim().toLowerCase().replace(/[ -]/g, '_'))
  .matching(/^[\w -]+$/, 'be a number or a scan type')
  .encoded((id) => globalId('Security::ScanProfile', id))
  .namingNoPlace()
  .required();

const atLeastOne = [['project_ids', 'group_ids']];

/** Only attaching takes a scan type, so detaching looks for the number. */
const storedProfile = profile.resolving(async (given, { call, input }) => {
  if (/^\d+$/.test(given)) return given;
  const { project_ids: [project] = [], group_ids: [group = ''] = [] } = input as Partial<Record<string, string[]>>;
  const place = await (project ? fullPathOf(call, 'project', project) : fullPathOf(call, 'group', group));
  const profiles = await graphqlGet<{ id: unknown; scan_type: string; gitlab_recommended: boolean }[]>(
    call,
    'group(fullPath: $group).availableSecurityScanProfiles',
    { group: place.split('/')[0] },
    fields('id scan_type gitlab_recommended'),
  );
  const id = profiles.find((each) => each.gitlab_recommended && each.scan_type.toLowerCase() === given)?.id;
  if (typeof id === 'number') return String(id);
  throw new ActionError(
    'input',
    `GitLab's profile ${quote(given)} is not in use here. security_scan_profile.list_project_statuses has the ids.`,
  );
});

function noteBackgroundWork({ group_ids }: { group_ids?: string[] }, call: Call): JsonObject {
  if (group_ids?.length)
    call.note(
      "GitLab changes a group's projects in the background. Check with security_scan_profile.list_project_statuses.",
    );
  return {};
}

export default [
  graphql({
    id: 'security_scan_profile.attach',
    tool: 'gitlab_attach_security_scan_profile',
    kind: 'write',
    needs,
    description:
      'Turn on a security scanner for projects or whole groups by attaching a scan profile, with no change to their CI files.',
    keywords: 'enable apply sast secret detection dependency scanning configuration container',
    mutation: 'securityScanProfileAttach',
    params: { security_scan_profile_id: profile, ...groupsAndProjects },
    atLeastOne,
    prepare: noteBackgroundWork,
  }),
  graphql({
    id: 'security_scan_profile.detach',
    tool: 'gitlab_detach_security_scan_profile',
    kind: 'destructive',
    needs,
    description: 'Detach a scan profile from projects or whole groups, which stops its security scans there.',
    keywords: 'disable turn off remove scanner',
    mutation: 'securityScanProfileDetach',
    params: { security_scan_profile_id: storedProfile, ...groupsAndProjects },
    atLeastOne,
    prepare: noteBackgroundWork,
  }),
  graphql({
    id: 'security_scan_profile.list_project_statuses',
    tool: 'gitlab_list_project_scan_profile_statuses',
    kind: 'read',
    needs: { ...ULTIMATE, version: '19.0' },
    description: "List a project's security scan profiles, and whether each one's scans are active, failing or stale.",
    keywords: 'scanner coverage health',
    query: 'project(fullPath: $project_full_path).scanProfileStatuses',
    params: { project_full_path: inProject.project_id },
    list: 'statuses',
    paging: 'none',
    show: fields(
      'scan_profile.id scan_profile.name scan_profile.scan_type status last_scan_at consecutive_failure_count job_id:build_id',
    ),
    more: fields('consecutive_success_count'),
  }),
];
