import { fields, flag, inProject, queued, rest, text } from '../../core/action/index.js';

const MIRROR = '/projects/:project_id/mirror/pull';

const needs = { tier: 'Premium', role: 'Maintainer' } as const;
const show = fields(`
  url enabled update_status last_successful_update_at last_error mirror_trigger_builds only_mirror_protected_branches
  mirror_branch_regex mirror_overwrites_diverged_branches`);

const settings = {
  enabled: flag().confirming((isOn) =>
    isOn ? 'pull into the repository, as you' : "erase the mirror's stored credentials",
  ),
  url: text('Git URL to pull from')
    .secret()
    .confirming(() => 'pull from a new address, and replace any stored credentials with those given now'),
  auth_user: text(),
  auth_password: text('Password or token').secret(),
  only_mirror_protected_branches: flag(),
  mirror_branch_regex: text('Only the branches that match').keepingEmpty(),
  mirror_overwrites_diverged_branches: flag().confirming(
    (does) => does && "discard this project's own commits on branches that have diverged",
  ),
  mirror_trigger_builds: flag().confirming(
    (does) => does && "run the remote's commits in pipelines, with your permissions",
  ),
};

export const pullMirrorActions = [
  rest({
    id: 'project.pull_mirror_get',
    kind: 'read',
    needs,
    description: "Get a project's pull mirror: where it pulls from, its status and its last error.",
    keywords: 'upstream mirroring failing',
    route: `GET ${MIRROR}`,
    params: inProject,
    show,
  }),
  rest({
    id: 'project.pull_mirror_configure',
    kind: 'write',
    needs: { ...needs, version: '17.6' },
    description:
      'Set up, change or turn off a pull mirror, which keeps the repository in step with another. It then pulls as you.',
    keywords: 'upstream github mirroring from enable disable',
    route: `PUT ${MIRROR}`,
    params: { ...inProject, ...settings },
    atLeastOne: [Object.keys(settings)],
    reshape(mirror: { enabled?: boolean } | undefined, { enabled }, call) {
      if (mirror?.enabled === false && enabled === undefined)
        call.note('It pulls nothing until it is given enabled: true.');
      return mirror;
    },
    show,
  }),
  rest({
    id: 'project.start_mirroring',
    kind: 'write',
    needs,
    description: "Update a project's pull mirror now, from its upstream.",
    keywords: 'sync fetch trigger refresh stale',
    route: `POST ${MIRROR}`,
    params: { ...inProject, force: flag('Also if it is paused after many failures').needing({ version: '19.3' }) },
    reshape: queued(
      'GitLab will pull, after a few minutes if it has just done so. project.pull_mirror_get shows how it went.',
    ),
  }),
];
