// What a command line looks like, and which actions do what each command does.

const NOTEABLES = ['issue', 'merge_request'] as const;

export type Noteable = (typeof NOTEABLES)[number];

/** By command and alias. `*` stands for the noteable that the text belongs to, and `%` for its short name. */
const EFFECTS: Readonly<Record<string, readonly string[]>> = {
  'cc shrug tableflip': [],
  'close reopen open title lock unlock assign reassign unassign milestone remove_milestone copy_metadata': ['*.update'],
  'label labels relabel unlabel remove_label': ['*.update'],
  'estimate estimate_time': ['*.time_estimate_set'],
  'remove_estimate remove_time_estimate': ['*.time_estimate_reset'],
  'spend spent spend_time': ['*.spent_time_add'],
  remove_time_spent: ['*.spent_time_reset'],
  subscribe: ['*.subscribe'],
  unsubscribe: ['*.unsubscribe'],
  todo: ['*.create_todo'],
  done: ['user.todo_mark_done'],
  'react award': ['*.emoji_%_create', '*.emoji_%_delete'],

  'due remove_due_date confidential weight clear_weight health_status clear_health_status status': ['issue.update'],
  'iteration remove_iteration epic remove_epic set_parent remove_parent add_child remove_child': ['issue.update'],
  'child_epic remove_child_epic parent_epic remove_parent_epic checkin_reminder': ['issue.update'],
  'type promote_to promote_to_incident convert_to_ticket severity page publish timeline link': ['issue.update'],
  'zoom remove_zoom add_contacts remove_contacts add_email invite_email remove_email board_move': ['issue.update'],
  'relate blocks blocked_by': ['issue.link_create'],
  unlink: ['issue.link_delete'],
  duplicate: ['issue.update', 'issue.link_create'],
  clone: ['issue.create'],
  move: ['issue.move'],
  promote: ['issue.update', 'issue.move'],
  create_merge_request: ['merge_request.create', 'branch.create'],

  'draft wip ready target_branch request_review request_changes': ['merge_request.update'],
  'assign_reviewer reviewer reassign_reviewer unassign_reviewer remove_reviewer': ['merge_request.update'],
  approve: ['merge_request.approve'],
  unapprove: ['merge_request.unapprove'],
  merge: ['merge_request.merge'],
  rebase: ['merge_request.rebase'],
  run_pipeline: ['merge_request.create_pipeline'],
  ship: ['merge_request.create_pipeline', 'merge_request.merge'],
  // `/submit_review approve` approves, and so may a draft that it publishes.
  submit_review: ['mr_review.draft_note_publish_all', 'merge_request.approve'],

  tag: ['tag.create'],
};

const BY_COMMAND = new Map<string, readonly string[]>(
  Object.entries(EFFECTS).flatMap(([names, ids]) => names.split(' ').map((name) => [`/${name}`, ids] as const)),
);

export const KNOWN_COMMANDS: readonly string[] = [...BY_COMMAND.keys()];

const COMMAND = /\/\S{1,64}(?!\S)/y;
const IN_ASCII = /^\/[a-z_]+$/i;

/** Ruby ignores case as Unicode does, so that `ß` is `ss` and the Kelvin sign is `k`. */
function caseFolded(command: string): string {
  return command.toLowerCase().toUpperCase().toLowerCase();
}

/** GitLab's commands grow with each release, so every line of their shape has one. `/usr/bin` has none. */
export function commandOn(line: string): string | undefined {
  COMMAND.lastIndex = 0;
  if (!line.startsWith('/') || !COMMAND.test(line)) return undefined;
  const command = line.slice(0, COMMAND.lastIndex);
  return IN_ASCII.test(command) || IN_ASCII.test(caseFolded(command)) ? command : undefined;
}

export function isKnown(command: string): boolean {
  return BY_COMMAND.has(caseFolded(command));
}

function idsFor(noteable: Noteable, ids: readonly string[]): string[] {
  return ids.map((id) => id.replace('*', noteable).replace('%', noteable === 'issue' ? 'issue' : 'mr'));
}

const EVERY_EFFECT = [...new Set(NOTEABLES.flatMap((noteable) => idsFor(noteable, Object.values(EFFECTS).flat())))];

/** The ids of the actions with the command's effect. One that we do not know may have the effect of any. */
export function effectsOf(command: string, noteable?: Noteable): readonly string[] {
  const ids = BY_COMMAND.get(caseFolded(command));
  return ids ? [...new Set((noteable ? [noteable] : NOTEABLES).flatMap((each) => idsFor(each, ids)))] : EVERY_EFFECT;
}
