// The parts that words play in a task: its verb, its object, or none.

export const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

export type Intent = 'list' | 'read' | 'create' | 'add' | 'update' | 'delete' | 'act';

/**
 * What the leading verb of a query asks for. `read` is a list or one object; `add` makes an object or changes one;
 * `act` is a verb with an action of its own.
 */
export const VERBS: Readonly<Record<Intent, string>> = {
  list: 'list ls enumerate browse',
  read: `get show view display read see fetch retrieve inspect check describe print cat look find search grep summarize locate count obtain query load
    what which who when where why how whether is are does did has have was`,
  create: 'create new open file raise start cut register init initialize propose',
  add: `add make write post leave put report define invite give grant record save log allow draft store configure setup
    upsert insert send track`,
  update:
    'update edit change modify rename set assign unassign close reopen mark rotate bump disable enable fix amend convert decline switch turn replace adjust alter reassign increase extend demote unlock pause resume postpone reword correct tweak retitle relabel reschedule mask activate deactivate toggle',
  delete: 'delete remove drop erase purge prune clean wipe discard revoke unlink clear detach unset retract',
  act: `merge approve unapprove reject rebase retry cancel abort kill stop run trigger play comment reply respond resolve
    protect unprotect fork star unstar archive unarchive restore move transfer upload publish attach revert cherrypick
    subscribe unsubscribe link request kick emoji tag label commit push submit promote export import schedule estimate
    deploy prevent restrict lock land accept squash ship suggest try sign follow answer relate complete take finish apply mute
    halt terminate interrupt press click unresolve undo dismiss withdraw block silence watch unwatch remind`,
};

/** The kinds of object that a task is about. */
export const OBJECTS =
  'issue mr pipeline job thread comment commit file tag release milestone label variable wiki webhook package emoji';

/** Kinds that a task may ask for, but that it as often names in passing. */
export const PARTS = 'branch artifact member environment deploy schedule log diff todo';

/** Where the others live. A task is about one of these only if it names nothing else. */
export const PLACES = 'project group user';

export const FILLER = setOf(`
  a about after also am an and any are as at be been before but by called can could did do does for from git gitlab
  github had has have here how i if in into is it its just let like me named need now of on one or our out over please s
  should so some t than that the their them then there these they this those titled to up us using via want was we were
  what when where which while who whose will with would you your
`);
