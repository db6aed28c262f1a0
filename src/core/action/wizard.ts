import { type Action, type ActionInfo, defineAction } from './action.js';
import type { Call } from './call.js';
import { askYesOrNo } from '../policy/confirm.js';
import { ActionError } from '../common/errors.js';
import { asBoolean } from './input/coerce.js';
import type { Params } from './input/param.js';
import type { JsonObject } from '../common/json.js';
import type { Field } from '../ports/dialogue.js';
import { toolName } from './names.js';
import { progressInSlot } from './step-progress.js';

export interface Phase {
  /** The frame that announces it. */
  readonly message: string;
  /** One form. The names are those of the final action's parameters. */
  readonly fields: Readonly<Record<string, Field>>;
}

/** The wizard's own parameters, and the answers so far. */
export type WizardValues = Readonly<Record<string, string | number | boolean | undefined>>;

export interface Wizard extends Pick<ActionInfo, 'id' | 'description' | 'tool' | 'keywords'> {
  /** Passed on to the final action with the answers. */
  readonly params?: Params;
  readonly phases: readonly Phase[];
  /** The question that shows the user what will be created. */
  summary(values: WizardValues): string | Promise<string>;
  /** The id of the action that it ends in. */
  readonly creates: string;
  /** The frames of the last two phases, and the final one. */
  readonly messages: { readonly confirming: string; readonly creating: string; readonly created: string };
}

export function defineWizard(wizard: Wizard): Action {
  const { id, description, tool, keywords, params = {}, creates } = wizard;
  const info = { id, description, tool, keywords, kind: 'write', standalone: true, uses: [creates] } as const;
  const action: Action = defineAction({
    ...info,
    params,
    run: (input, call) => runWizard(wizard, toolName(action.tool, call.settings), input, call),
  });
  return action;
}

/** May run many times for one call, as answers arrive. The reporter drops the frames of phases already passed. */
async function runWizard(wizard: Wizard, tool: string, input: JsonObject, call: Call): Promise<JsonObject> {
  const { phases, messages, creates } = wizard;
  const instead = `To go on without questions, call the action ${creates}.`;
  if (call.dialogue.obstacle !== undefined) {
    throw new ActionError(
      'refused',
      `Tool "${tool}" requires the MCP elicitation capability. ${call.dialogue.obstacle} ${instead}`,
    );
  }
  const stop = (reason: string): ActionError =>
    new ActionError(
      'refused',
      `${call.windingDown ? 'The server is shutting down.' : reason} Nothing was created. ${instead}`,
    );
  const report = (progress: number, message: string): void =>
    call.progress.report({ progress, total: phases.length + 2, message });

  const values = { ...input } as Record<string, WizardValues[string]>;
  for (const [index, phase] of phases.entries()) {
    report(index, phase.message);
    Object.assign(values, await askPhase(phase, call, stop));
  }
  report(phases.length, messages.confirming);
  if (!(await askYesOrNo(call.dialogue, 'confirmed', await wizard.summary(values))))
    throw stop('The user did not confirm.');
  report(phases.length + 1, messages.creating);
  const slot = { after: phases.length + 1, total: phases.length + 2, message: messages.creating };
  const created = await call.invoke(creates, values, { progress: progressInSlot(call.progress, slot) });
  report(phases.length + 2, messages.created);
  return created;
}

async function askPhase({ fields }: Phase, call: Call, stop: (reason: string) => ActionError): Promise<WizardValues> {
  const entries = Object.entries(fields);
  const message = entries.map(([, field]) => field.description).join('\n');
  const answer = await call.dialogue.ask(Object.keys(fields).join('+'), { message, fields });
  if (answer.action === 'cancel') throw stop('The user cancelled.');
  if (answer.action === 'unanswered') throw stop('No answer came from the client.');

  const values: Record<string, string | boolean> = {};
  for (const [name, field] of entries) {
    const value = answer.action === 'accept' ? readAnswer(answer.content?.[name], field) : undefined;
    if (value === null) {
      const expected = field.enum ? `one of ${field.enum.join(', ')}` : `a ${field.type}`;
      throw stop(`The answer for ${name} is not ${expected}.`);
    }
    if (value !== undefined) values[name] = value;
    else if (field.required)
      throw stop(answer.action === 'decline' ? `The user declined to give ${name}.` : `${name} was left empty.`);
  }
  return values;
}

/** `undefined` for an empty answer, `null` for one that does not fit the field. */
function readAnswer(given: unknown, field: Field): string | boolean | undefined | null {
  if (given === undefined || given === null) return undefined;
  const parts = [given].flat() as string[];
  if (parts.some((part) => typeof part === 'object')) return null;
  const typed = parts.join(',');
  const text = typed.trim();
  if (text === '') return undefined;
  if (field.type === 'boolean') return asBoolean(text) ?? null;
  if (field.enum) return field.enum.find((choice) => choice.toLowerCase() === text.toLowerCase()) ?? null;
  // Indentation means something in a Markdown text; around a one-line answer, space is a slip.
  return text.includes('\n') ? typed : text;
}
