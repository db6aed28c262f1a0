// What people say, and what the catalogue calls it. Words are matched by their stems.

export const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Words and phrases that always mean the term, in a query and in an action's own text. */
export const SAME: Readonly<Record<string, string>> = {
  mr: 'merge request, pull request, mrs, pr, prs, mergerequest, pullrequest, merge req',
  issue: 'ticket, work item, feature request, bug report, user story, defect',
  group: 'organization, organisation, org',
  comment: 'note, remark',
  thread: 'discussion, conversation',
  emoji: 'reaction, react, award, thumbs up, thumbs down, thumbsup, upvote, downvote',
  variable: 'var, env var, environment variable, env variable, ci variable, ci cd variable',
  environment: 'env',
  deploy: 'deployment',
  webhook: 'hook, web hook',
  log: 'trace',
  artifact: 'artefact',
  member: 'collaborator, membership, teammate',
  todo: 'to dos, to do list, to do item',
  folder: 'directory, dir',
  project: 'repository, repo',
  license: 'licence',
  color: 'colour',
  yaml: 'yml',
  config: 'configuration',
  statistics: 'stats',
  snippet: 'gist',
  subgroup: 'sub group, child group',
  retry: 'rerun, re run, restart, run again, retrigger, re trigger, again, rebuild',
  cherrypick: 'cherry pick, backport',
  automerge: 'auto merge, merge when pipeline',
  changelog: 'change log',
  allowlist: 'allow list, whitelist',
  release: 'release notes',
  export: 'back up, backup',
  interactive: 'step by step, walk me through, wizard, guided',
  unapprove: 'revoke approval, revoke my approval, remove approval, remove my approval, withdraw approval',
  rebase: 'up to date',
  latest: 'newest, most recent',
  search: 'look for, look up, lookup',
  create: 'set up, spin up',
  delete: 'get rid, rm, destroy',
  fail: 'failure',
  everywhere: 'across all projects, across all my, across projects, in all projects, in any project, global',
  disable: 'turn off, switch off',
  enable: 'turn on, switch on',
  run: 'kick off, launch, execute',
  schedule: 'every night, every day, every week, every hour, periodically',
  count: 'how many, number of',
};

/** What a word in a query may also mean. `~` marks a remote sense. */
export const RELATED: Readonly<Record<string, string>> = {
  filename: 'file',
  readme: 'file',
  print: '~log',
  complete: '~merge',
  mention: '~search',
  namespace: '~group',
  who: '~member ~user',
  feedback: 'comment thread',
  owner: '~member',
  maintainer: '~member',
  developer: '~member',
  unlink: 'link',
  reopen: 'close',
  across: '~everywhere',
  mine: '~everywhere',
  my: '~everywhere',
  red: '~diagnose',
  wrong: '~diagnose',
  save: '~download',
  fetch: '~download',
  rollout: 'deploy',
  codebase: 'code',
  bug: 'issue',
  task: '~issue',
  story: 'issue',
  incident: 'issue',
  ci: 'pipeline ~job',
  build: 'pipeline ~job',
  workflow: 'pipeline',
  check: '~pipeline ~status',
  step: '~job',
  secret: 'variable',
  comment: '~thread',
  thread: '~comment ~reply',
  diff: 'changes ~compare',
  patch: 'diff',
  docker: 'registry container',
  image: '~registry',
  sprint: 'milestone',
  iteration: '~milestone',
  notification: 'todo',
  inbox: 'todo',
  activity: 'event',
  event: 'history',
  timeline: 'history',
  disable: '~cancel',
  changes: 'diff',
  history: '~event ~list',
  team: '~group',
  people: '~member ~user',
  access: 'member',
  permission: '~member',
  role: 'member',
  user: '~member',
  docs: '~wiki',
  documentation: '~wiki',
  cron: 'schedule',
  nightly: 'schedule',
  asset: 'link',
  output: 'log',
  folder: '~tree',
  zip: '~archive',
  tarball: 'archive',
  lgtm: 'approve',
  abort: 'cancel',
  kill: 'cancel',
  stop: 'cancel',
  rollback: 'revert',
  undo: '~revert ~restore',
  recover: 'restore',
  move: '~transfer',
  transfer: '~move',
  watch: '~wait ~subscribe',
  follow: '~subscribe',
  poll: 'wait',
  monitor: 'wait',
  until: 'wait',
  validate: 'lint',
  valid: 'lint',
  why: 'diagnose',
  message: '~comment',
  decline: 'close',
  abandon: 'close',
  debug: 'diagnose',
  troubleshoot: 'diagnose',
  investigate: 'diagnose',
  broken: 'diagnose fail',
  reply: 'thread',
  respond: 'reply thread',
  answer: 'reply thread',
  pending: '~draft',
  find: '~search',
  grep: 'search',
  attach: 'upload',
  upload: '~publish',
};

export type Intent = 'list' | 'read' | 'create' | 'update' | 'delete' | 'act';

/** What the leading verb of a query asks for. `read` is a list or one object; `act` is a verb with an action of its own. */
export const VERBS: Readonly<Record<Intent, string>> = {
  list: 'list ls enumerate browse',
  read: `get show view display read see fetch retrieve inspect check describe print cat look find search grep summarize
    what which who when where why how whether is are does did has have was`,
  create:
    'create add new make open file raise write post leave put start cut report register define invite give grant record save log allow init initialize draft propose store configure setup upsert insert',
  update:
    'update edit change modify rename set assign unassign close reopen mark rotate bump disable enable fix amend convert decline switch turn replace adjust alter reassign increase extend demote unlock',
  delete: 'delete remove drop erase purge prune clean wipe discard revoke unlink clear',
  act: `merge approve unapprove reject rebase retry cancel abort kill stop run trigger play comment reply respond resolve
    protect unprotect fork star unstar archive unarchive restore move transfer upload publish attach revert cherrypick
    subscribe unsubscribe link request kick emoji tag label commit push submit promote export import schedule estimate
    deploy prevent restrict lock land accept squash ship suggest try sign follow answer relate complete take finish apply mute`,
};

/** The kinds of object that a task is about. */
export const OBJECTS =
  'issue mr pipeline job thread comment commit file tag release milestone label variable wiki webhook package emoji';

export const FILLER = setOf(`
  a about after also am an and any are as at be been before but by called can could did do does for from git gitlab
  github had has have here how i if in into is it its just let like me named need now of on one or our out over please s
  should so some t than that the their them then there these they this those titled to up us using via want was we were
  what when where which while who whose will with would you your
`);

/** What people do many times a day. It wins over a rarer action that matches about as well. */
export const EVERYDAY = setOf(`
  branch.create branch.delete branch.list ci_variable.create ci_variable.list group.list group.projects
  issue.create issue.get issue.list issue.note_create issue.note_list issue.update job.list job.retry job.trace
  merge_request.approve merge_request.create merge_request.get merge_request.list merge_request.merge merge_request.update
  mr_review.changes_get mr_review.discussion_create mr_review.discussion_list mr_review.note_create mr_review.note_list
  pipeline.cancel pipeline.create pipeline.diagnose pipeline.get pipeline.list pipeline.retry pipeline.wait
  project.create project.get project.label_list project.list project.members project.update release.create release.list
  repository.commit_create repository.commit_get repository.commit_list repository.compare repository.file_get
  repository.tree search.code tag.create tag.list user.current user.todo_list
`);
