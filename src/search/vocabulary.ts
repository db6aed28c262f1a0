// The parts that words play in a task: its verb, its object, or none.

export const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

export type Intent = 'list' | 'read' | 'ask' | 'create' | 'add' | 'update' | 'delete' | 'act';

/**
 * What the leading verb of a query asks for. `read` is a list or one object, and `ask` opens a question; `add` makes an
 * object or changes one; `act` is a verb with an action of its own.
 */
export const VERBS: Readonly<Record<Intent, string>> = {
  list: 'list ls enumerate browse',
  read: `get show view display read see fetch retrieve inspect check describe print cat look find search grep summarize
    summarise locate count obtain query load compare diff explain diagnose wait grab tail preview validate lint blame`,
  ask: 'what whats which who whos whose when where why how whether is are does did has have was were any anything anyone',
  create: 'create new open file raise start cut register init initialize propose generate mint provision establish',
  add: `add make write post leave put report define invite give grant record save log allow draft store configure setup
    upsert insert send track let require enforce connect map onboard point trust plan
    stick jot capture serve document pass host expose queue enqueue`,
  update: `update edit change modify rename set assign unassign close reopen mark bump disable enable fix amend convert
    decline switch turn replace adjust alter reassign increase extend demote pause resume postpone reword correct tweak
    retitle relabel reschedule mask toggle lower reduce decrease shorten limit rewrite flip unpause retarget hide
    overwrite downgrade recolor recolour shift relax tighten hand reprioritize prioritize triage expire cap override swap
    repoint redirect narrow widen loosen delay defer tick untick unlabel ramp recategorize revise refine`,
  delete: `delete remove drop erase purge prune clean cleanup wipe discard revoke unlink clear detach unset retract kick
    yank scrap unregister deregister decommission disconnect lift uninstall invalidate strip flush scrub unrelate evict unpin`,
  act: `merge approve unapprove reject rebase retry cancel abort kill stop run trigger play comment reply respond resolve
    protect unprotect fork star unstar archive unarchive restore move transfer upload publish attach revert cherrypick
    subscribe unsubscribe link request emoji tag label commit push submit promote export import schedule estimate deploy
    prevent restrict lock unlock land accept squash ship suggest try sign follow answer relate complete take finish apply
    mute halt terminate interrupt press click unresolve undo dismiss withdraw block silence watch unwatch remind rotate
    renew regenerate reset refresh activate deactivate reactivate review tell notify free ask warn inform broadcast thank nudge
    ignore skip keep preserve retain rerun take claim join flag escalate install deliver push rollback unblock ban unban suspend deny share unshare sync
    mirror migrate download verify test ping resend redeliver replay repair reorder award confirm announce unpublish
    freeze undelete recover impersonate copy unfollow unmute drain roll cycle fire`,
};

/** The kinds of object that a task is about. One that an action has nothing to do with counts against it. */
export const OBJECTS = `issue mr pipeline job thread comment commit file tag release milestone label variable wiki webhook
  package emoji epic workitem iteration board snippet runner token badge mirror integration vulnerability achievement
  key deploykey deploytoken`;

/** Kinds that a task may ask for, but that it as often names in passing. */
export const PARTS = `branch artifact member environment deploy schedule log diff todo rule column domain link invite
  featureflag setting approval email license image agent role header`;

/** Where the others live. A task is about one of these only if it names nothing else. */
export const PLACES = 'project group user';

/** What is left in a query of a name, a number, a path such as `acme/shop`, and a person's name. */
export const NAMED = 'xnamed';
export const NUMBERED = 'xnumbered';
export const PATH = 'xpath';
export const SOMEONE = 'someone';

export const STOP_WORDS = setOf(`
  a about after also am an and any are as at be been before but by called can could did do does for from git gitlab
  github had has have here how i if in into is it its just let like me named need now of on one or our out over please s
  should so some t than that the their them then there these they this those titled to up us using via want was we were
  what when where which while who whose will with would you your ${NAMED} ${NUMBERED} whats whos d ll m re ve he she him his her pls
  plz thanks thank kindly hey hi ok okay still yet already really actually currently right very too got going gone being
  anymore anything something thing things stuff along well instead because since whether don doesn didn isn aren hasn shouldn mustn
  haven wasn won no not must might may ever far much such way
`);

/** Small words that hint at the effect that is wanted, as "already" does at a change and "any" at a list. */
export const CUES =
  setOf(`a an the this that my our all every any each one new old already still yet now instead also too
  only no not should it them to from for in into on of off out with as by at about up back again so and is are was has have
  did does been what which who when where why how latest last ready`);

/** Words that say little of which action is meant, so that it does not matter if none has them. */
export const COMMON = `today yesterday tomorrow tonight morning evening week weekend month quarter year day hour minute monday
  tuesday wednesday thursday friday saturday sunday january february march april june july august september october
  november december ago next last past lately soon old new first second two three four five ten few more most other
  another same whole entire all every each only both mistake accident accidentally longer good bad wrong ready done
  finished available exist existing current recent my mine everyone everybody somewhere anywhere everything anyone nobody people ${SOMEONE} under off
  down back through between against without per including able get go keep look see know think say tell take make give
  put come use work happen left main master develop dev prod production staging details info id number name ${PATH} xbranch xversion xfile`;

/** Words whose stem would be another word's: "settings" are not "set", nor is "activity" "active". */
export const UNSTEMMED: ReadonlyMap<string, string> = new Map(
  `setting:settings activity:activities personal authority:authorities reviewer:reviewers finding:findings activate:activated
  authorization general generic organization:organizations developer:developers reporter:reporters maintainer:maintainers contributor:contributors committer:committers important dependency:dependencies
  approver:approvers user:users objective:objectives tracking`
    .split(/\s+/)
    .flatMap((forms) => forms.split(':').map((form, _, [word]) => [form, word!] as const)),
);

/**
 * What people ask for that no built-in action does: parts of GitLab, and other products. A query that names one is
 * unlikely to fit, unless the best action has that word too.
 */
export const UNSERVED = `duo, ai, chat, workspace, codespace, oncall, escalation, value stream, requirement, test case,
  crm, contact, design management, design version, designs, compliance framework, compliance report, compliance violation,
  abuse report, spam log, theme, dark mode, preference, shortcut, recovery code, compute minutes, ci minutes, billing, invoice,
  credit card, trial, buy, purchase, elasticsearch, reindex, zoekt, dast, fuzz, service desk, status page, timeline event,
  sponsor, follower, lfs lock, path lock, file lock, terminal, web ide, code quality, experiment, streaming, analytics dashboard,
  product analytics, session, saved reply, comment template, virtual registry, secrets manager, security policy, passkey,
  runner cache, feed token, support ticket, expense, forum, merge request analytics, contribution analytics, iteration report, incident timeline, design comment, epic design, marketplace, stripe, salesforce, figma, bitcoin, agent platform, knowledge graph, compliance standard, adherence, security dashboard,
  license compliance, license policy, license scanning, quality management, test plan, code review analytics, productivity analytics,
  devops adoption, code intelligence, heatmap, contribution graph, contribution calendar, rss, atom feed,
  merge request policy, pipeline execution, credit, payment, refund, renewal, reconciliation, customers portal,
  domain verification, ip restriction, gitaly cluster, praefect, omnibus, gitpod, dedicated, hosted runner, autoscaler,
  fleet dashboard, harbor, debian distribution, terraform module, terraform plan, terraform apply, flux, gitops, canary,
  wiki history, wiki version, protected path, dashboard panel, glql, timezone, webauthn,
  yubikey, sms, whatsapp, telegram, dropbox, gmail, twilio, snowflake, mongodb, splunk, opsgenie, ansible, helm chart,
  vscode, desktop, gitea, fogbugz, phabricator, scim token, excel, workday, airtable, snooze, weather, flight, recipe, music, zendesk, linear, google, outlook, microsoft, cloudflare, docker hub, npmjs, okta, youtube, twitter, facebook, smtp, rake, rails, custom field, approval policy, execution policy, code suggestion, deploy board, failover, fail over, bisect, port, printer, sentry, servicenow, artifactory, nexus, sonarqube, argocd, circleci, lambda, bucket, vm, wiki comment, csv, pdf, storage quota, minutes usage, incoming email, npm install, tracing, observability, jira, slack, confluence, trello, notion, asana, jenkins, aws, ec2, s3, gcp, azure, heroku,
  vercel, pod, kubectl, nginx, redis, postgres, mysql, database, kafka, grafana, prometheus, pagerduty, datadog, vault, dns, cdn,
  zoom, calendar, meeting, spreadsheet, laptop, locally, stash`;

/** What ends the object of a verb. */
export const PREPOSITIONS =
  setOf(`from in inside within of off on onto for under at to into with by as about across that
  which whose where when and so because since before after until between against`);

export const ARTICLES = setOf('a an the any all my our this that these those');
