// What the user did: their events, as one row for each thing that they worked on.
import { groupBy, path } from '../../core/action/index.js';
import type { Project } from '../../actions/entities/project.js';
import type { UserEvent } from '../../actions/entities/user-event.js';
import type { Survey } from '../survey.js';
import { oneLine } from '../wording.js';
import { type InboxItem, TITLE_LENGTH } from './render.js';

/** Further projects are shown by number. */
const MAX_NAMED = 20;
const SIGILS: Record<string, string> = { MergeRequest: '!', Issue: '#', WorkItem: '#', Milestone: '%' };
const VERBS: Record<string, string> = {
  accepted: 'merged',
  'commented on': 'commented',
  'pushed to': 'pushed',
  'pushed new': 'pushed',
};

export function projectsToName(events: UserEvent[]): number[] {
  return [...new Set(events.flatMap(({ project_id }) => project_id ?? []))].slice(0, MAX_NAMED);
}

/** An event names its project only by number. */
export async function readProjectPath(survey: Survey, id: number): Promise<[number, string][]> {
  const project = await survey.attempt(`project ${id}`, () => survey.call.gitlab.get<Project>(path`/projects/${id}`));
  return project?.path_with_namespace ? [[id, project.path_with_namespace]] : [];
}

export function activityOf(newestFirst: UserEvent[], paths: Map<number, string>): InboxItem[] {
  const rows = newestFirst.map(({ project_id, note, push_data, action_name = '', ...event }) => {
    // A comment's target is the comment itself.
    const [type, iid] = note ? [note.noteable_type, note.noteable_iid] : [event.target_type, event.target_iid];
    const sigil = SIGILS[type ?? ''];
    const project = paths.get(project_id ?? 0) ?? `project ${project_id}`;
    return {
      reference: sigil && iid ? `${project}${sigil}${iid}` : project,
      title: oneLine(push_data ? push_data.ref : event.target_title, TITLE_LENGTH),
      verb: VERBS[action_name] ?? action_name,
    };
  });
  return [...groupBy(rows, ({ reference, title }) => `${reference} ${title}`).values()].map((group) => {
    const verbs = [...groupBy(group.toReversed(), ({ verb }) => verb)];
    const why = verbs.map(([verb, { length }]) => (length > 1 ? `${verb} ${length} times` : verb)).join(', ');
    return { reference: group[0]!.reference, title: group[0]!.title, why };
  });
}
