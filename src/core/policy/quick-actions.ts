// GitLab runs lines such as `/merge` in a note or description, with the caller's rights.
import type { Action } from '../action/action.js';
import type { Params } from '../action/input/param.js';
import type { Invocation } from '../call/hook.js';
import { isObject, type JsonObject } from '../common/json.js';
import { listed } from '../common/text.js';
import { effectsOf, isKnown, type Noteable } from './quick-actions/commands.js';
import { commandsIn, disarm, refuseIfTooLong } from './quick-actions/disarm.js';
import { storedText } from './stored-text.js';

/** What the commands of a call would do. */
export interface CommandEffects {
  /** Each command with the id of an action whose work it does, like an action's own `usesWith`. */
  readonly uses: readonly (readonly [command: string, id: string])[];
  /** A command that we do not know. It may do anything, so `uses` then has every id that a command can stand for. */
  readonly unknown?: string;
}

interface MarkdownText {
  readonly holder: JsonObject;
  readonly name: string;
  readonly text: string;
}

/** Empty unless the caller asks for quick actions. Throws for a text that is too long for GitLab. */
export function commandEffects(action: Action, input: JsonObject): CommandEffects {
  const texts = action.params.quick_actions ? [...markdownIn(input, action.params)] : [];
  for (const { name, text } of texts) refuseIfTooLong(text, name);
  return effectsOfAll(input.quick_actions === true ? texts.flatMap(({ text }) => commandsIn(text)) : [], action);
}

/** The commands that would run in the texts that the action publishes. Those may have been written anywhere. */
export async function commandsPublished({ action, input, call, parent }: Invocation): Promise<string[]> {
  // A workflow publishes only the texts that it wrote.
  const texts = (!parent && (await call.once('published', () => action.publishes?.(input, call)))) || [];
  return [...new Set(texts.flatMap((text) => (text && disarm(text).text !== text ? commandsIn(text) : [])))];
}

export function effectsOfAll(commands: readonly string[], action: Action): CommandEffects {
  const unknown = commands.find((command) => !isKnown(command));
  const commandFor = new Map<string, string>();
  for (const command of new Set([unknown ?? [], commands.filter(isKnown)].flat())) {
    for (const id of effectsOf(command, noteableOf(action))) commandFor.set(id, command);
  }
  return { uses: [...commandFor].map(([id, command]) => [command, id] as const), unknown };
}

/** Unless the caller asked for quick actions, keeps them as text and says so. */
export async function keepCommandsAsText(invocation: Invocation): Promise<void> {
  const { action, input, call, parent } = invocation;
  if (!action.params.quick_actions || input.quick_actions === true) return;
  const commands = new Set<string>();
  for (const { holder, name, text } of markdownIn(input, action.params)) {
    let disarmed = disarm(text);
    const stored = disarmed.text !== text && holder === input && (await storedText(invocation, name));
    if (stored) disarmed = disarm(text, stored);
    holder[name] = disarmed.text;
    for (const command of disarmed.commands) commands.add(command);
    if (disarmed.indented)
      call.note(
        'Code blocks were indented by one space, so that no GitLab runs a command in them. They show the same.',
      );
  }
  // A workflow does not pass the parameter on to its steps.
  const advice = parent ? '' : ' To run quick actions, pass quick_actions: true.';
  if (commands.size > 0) call.note(`Kept as text, not run: ${listed([...commands], 10)}.${advice}`);
}

function* markdownIn(holder: JsonObject, params: Params): Generator<MarkdownText> {
  for (const [name, value] of Object.entries(holder)) {
    const spec = params[name]?.spec;
    const members = spec?.members ?? spec?.items?.spec.members;
    if (spec?.runsQuickActions && typeof value === 'string') yield { holder, name, text: value };
    else if (members) for (const child of [value].flat().filter(isObject)) yield* markdownIn(child, members);
  }
}

function noteableOf({ domain }: Action): Noteable | undefined {
  if (domain === 'issue') return domain;
  return domain === 'merge_request' || domain === 'mr_review' ? 'merge_request' : undefined;
}
