import { path, pickFields, rest } from '../../core/action/index.js';
import { type Milestone, milestoneRowView } from '../entities/milestone.js';
import type { Project } from '../entities/project.js';
import { PROJECT } from '../families/containers.js';
import { findMilestone, oneMilestone } from '../families/milestones.js';
import { ifReadable } from '../params/lookups.js';

export const promoteMilestone = rest({
  id: 'project.milestone_promote',
  tool: 'gitlab_milestone_promote',
  kind: 'destructive',
  description:
    "Promote a project milestone to a group milestone, merging those of the same title in the group's projects. It cannot be undone.",
  keywords: 'make turn convert',
  route: 'POST /projects/:project_id/milestones/:milestone_id/promote',
  ...oneMilestone(PROJECT),
  explain: { 403: () => 'It takes a role in the group, so a project in a personal namespace cannot promote.' },
  // GitLab's reply is empty, and the old iid is now dead.
  async reshape(_body, input, call) {
    const { title } = await findMilestone(PROJECT, input, call);
    const promoted = await ifReadable(call, async (gitlab) => {
      const { namespace } = await gitlab.get<Project>(path`/projects/${input.project_id as string}`);
      const rows = namespace && (await gitlab.page<Milestone>(path`/groups/${namespace.id}/milestones`, { title }));
      return rows?.find((row) => row.title === title);
    });
    const message = "It is the group's milestone now, with a new iid: use the group.group_milestone actions.";
    return { status: 'success', message, ...pickFields(promoted, [...milestoneRowView, 'web_url']) };
  },
});
