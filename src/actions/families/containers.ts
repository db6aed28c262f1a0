import { type ActionInfo, inGroup, inProject, type Params } from '../../core/action/index.js';

/** A project or a group, as the owner of labels, milestones, members or variables. */
export interface Container {
  readonly noun: 'project' | 'group';
  readonly route: `/${string}`;
  readonly params: Params;
  /** The role that may change its settings and its members. */
  readonly managerRole: 'Maintainer' | 'Owner';
}

export const PROJECT: Container = {
  noun: 'project',
  route: '/projects/:project_id',
  params: inProject,
  managerRole: 'Maintainer',
};
export const GROUP: Container = { noun: 'group', route: '/groups/:group_id', params: inGroup, managerRole: 'Owner' };

/** How the ids and the tools of one container's labels, milestones or boards start, before `_list` and the rest. */
export interface Prefixes {
  readonly id: string;
  readonly tool: string;
}

export function namer({ id, tool }: Prefixes): (name: string, toolName?: string) => Pick<ActionInfo, 'id' | 'tool'> {
  return (name, toolName = name) => ({ id: `${id}_${name}`, tool: `${tool}_${toolName}` });
}
