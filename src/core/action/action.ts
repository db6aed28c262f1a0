import type { Attachment, Call } from './call.js';
import { type InputOf, type Params, runsQuickActions } from './input/param.js';
import { flag } from './input/params.js';
import type { Combinations } from './input/read-input.js';
import type { JsonObject } from '../common/json.js';
import type { Settings } from '../common/settings.js';
import type { Requirement } from '../gitlab/edition.js';
import type { Reach } from '../gitlab/footprint.js';
import type { ApiPath } from '../gitlab/path.js';
import type { Method } from '../ports/gitlab.js';
import type { View } from '../result/view.js';
import { bindSteps, type Invocable, type StepFunctions, type Steps, type Uses, usesWithSteps } from './steps.js';

/** `destructive` needs confirmation; only `read` runs in read-only and safe mode. */
export type Kind = 'read' | 'write' | 'destructive';

export type Route = `${Method} /${string}`;

/** What an action says of itself. */
export interface ActionInfo extends Combinations, Uses {
  /** `<domain>.<name>`. On the meta surface that is the tool `gitlab_<domain>` and its action. */
  readonly id: string;
  readonly kind: Kind;
  /** It may ask for confirmation with `call.confirm`, once it has seen GitLab's state. */
  readonly confirms?: boolean;
  /** It changes nothing itself: it makes the calls in its input, each of which is judged as the client's own. */
  readonly delegates?: boolean;
  /** It reads whatever its input names: the REST path that this returns, or without one anything at all. */
  readonly readsAnything?: (input: JsonObject) => ApiPath | undefined;
  /** The version or tier of GitLab that it needs, if not every supported one has it. */
  readonly needs?: Requirement;
  /** One or two sentences that a model can choose by. */
  readonly description: string;
  /** Its name on the individual surface, if not `gitlab_<domain>_<name>`. */
  readonly tool?: string;
  /** Has a tool of its own on the meta surface; one that a provider adds has it on every surface. */
  readonly standalone?: boolean;
  /** It stands behind an application's resource or prompt, so no tool lists or runs it. */
  readonly hasNoTool?: boolean;
  /** Other words that people use for it, for search. */
  readonly keywords?: string;
  /** What search reads in place of the domain, where people would not say that word. May be empty. */
  readonly topic?: string;
  /** What search reads in place of the name, where people call it something else. */
  readonly knownAs?: string;
  /** People use it many times a day, so search prefers it to a rarer action that matches about as well. */
  readonly everyday?: boolean;
  /** How far its route reaches, for `--allowed-projects`. Needed unless it starts in a project or group and stays there. */
  readonly reach?: Reach;

  /** Other ids in its domain that run it with some parameters set. They are not listed, and have its policy. */
  readonly aliases?: Readonly<Record<string, JsonObject>>;
  /** Fields of its reply that are secret, by name, at any depth. Well-known names such as `token` are so for every action. */
  readonly secrets?: readonly string[];
  /** Secret fields that it exists to return, such as a new token. */
  readonly reveals?: readonly string[];
  /** Every call makes a credential, and it has no parameter to mark with `granting`. */
  readonly grantsAccess?: boolean;
  /** Its result holds what CI wrote, so its text is masked as a job's log is. The default in the domains `job` and `pipeline`. */
  readonly showsCiOutput?: boolean;
  /** The request that it makes and the fields that it shows, where it is one REST call. */
  readonly rest?: { readonly route: Route; readonly show?: View; readonly list?: string; readonly fixed?: JsonObject };
  /** The field that it reads or the mutation that it sends, and the fields that it shows, where it uses GraphQL. */
  readonly graphql?: {
    readonly query?: string;
    readonly mutation?: string;
    readonly show?: View;
    readonly list?: string;
  };
  /** The write that saves to disk what this reads. A call with `output_path` is meant for that one. */
  readonly savedBy?: { readonly id: string; readonly tool: string };
  /** Reads the texts that it overwrites, by parameter. Not needed for `markdown()` that its own route reads back. */
  readonly replaces?: (input: JsonObject, call: Call) => Promise<object>;
  /** Reads the stored texts that it has GitLab post, and run the quick actions of. */
  readonly publishes?: (input: JsonObject, call: Call) => Promise<(string | undefined)[]>;
  /** Values that the others settle, such as the project of a link. They replace the given ones before any check. */
  readonly implied?: (given: JsonObject, settings: Settings) => JsonObject;
  /** Writes the result's text, in place of the general layout. It must hold all that the data does. */
  render?(data: JsonObject): string;
  /** Pictures, sound or documents that follow the result's text. */
  attach?(data: JsonObject): Attachment[];
}

export interface Action<Input extends object = object, Output extends object = object>
  extends ActionInfo, Invocable<Input, Output> {
  readonly domain: string;
  readonly name: string;
  readonly tool: string;
  readonly params: Params;
  /** The parameters set by the alias that it was called by. */
  readonly preset?: JsonObject;
  run(input: JsonObject, call: Call): Promise<object> | object;
}

interface Handler<Input, Output, Declared> {
  /** The actions that it runs. Each write that is not its own declared route must be one. */
  readonly steps?: Declared;
  run(input: Input, call: Call, steps: StepFunctions<Declared>): Promise<Output> | Output;
}

/** Add it to an action that returns CI/CD variables; without it, their values are removed from the result. */
export const revealParam = { reveal: flag('Include variable values, which may be secret').notSent() };

const quickActionsParam = {
  quick_actions: flag('Run /commands in the text; needs confirm')
    .notSent()
    .confirming((runs) => runs && 'run quick actions'),
};

/** Declares an action. */
export function defineAction<
  P extends Params = Record<never, never>,
  Output extends object = object,
  Declared extends Steps<keyof P> = Record<never, never>,
>(declared: ActionInfo & { params?: P } & Handler<InputOf<P>, Output, Declared>): Action<InputOf<P>, Output>;
export function defineAction(declared: ActionInfo & { params?: Params } & Handler<JsonObject, object, Steps>): Action {
  const [, domain, name] = /^([a-z][a-z\d_]*)\.([a-z][a-z\d_]*)$/.exec(declared.id) ?? [];
  if (!domain || !name)
    throw new Error(`The action id "${declared.id}" must read <domain>.<name>, in lower snake case.`);
  const tool = declared.tool ?? `gitlab_${domain}_${name}`;
  if (!/^\w{1,64}$/.test(tool)) throw new Error(`The tool name "${tool}" must be 1-64 letters, digits or underscores.`);

  const { steps, params = {}, ...info } = declared;
  return {
    showsCiOutput: domain === 'job' || domain === 'pipeline',
    ...info,
    ...(steps && usesWithSteps(declared, steps)),
    run: (input, call) => declared.run(input, call, steps ? bindSteps(steps, call) : {}),
    domain,
    name,
    tool,
    params: runsQuickActions(params) ? { ...params, ...quickActionsParam } : params,
  };
}

/** Whether all that guards against writes stops it. One that delegates is stopped in its calls instead. */
export function changesData({ kind, delegates }: Pick<Action, 'kind' | 'delegates'>): boolean {
  return kind !== 'read' && !delegates;
}

export function metaToolOf(action: Action): string {
  return action.standalone ? action.tool : `gitlab_${action.domain}`;
}

/** Gives each action the same `topic`. */
export function underTopic(topic: string, actions: readonly Action[]): Action[] {
  return actions.map((action) => ({ ...action, topic }));
}

/** For actions whose domain only files them away: nobody says "repository" to mean a commit. */
export function withoutTopic(actions: readonly Action[]): Action[] {
  return underTopic('', actions);
}
