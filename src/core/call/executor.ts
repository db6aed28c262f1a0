import { type Action, changesData } from '../action/action.js';
import { holdsNames } from '../action/input/resolve.js';
import type { CancelSignal } from '../common/cancellation.js';
import type { JsonObject } from '../common/json.js';
import type { Settings } from '../common/settings.js';
import { listed } from '../common/text.js';
import type { Availability } from '../policy/availability.js';
import type { Confinement } from '../policy/confinement/confinement.js';
import { confirmDeclaredDangers, mayNeedConfirmation, requireConfirmation } from '../policy/confirm.js';
import { cutTextDanger } from '../policy/cut-texts.js';
import type { Policy } from '../policy/policy.js';
import { commandsPublished, effectsOfAll, keepCommandsAsText } from '../policy/quick-actions.js';
import { refuseMarkedText } from '../policy/write-back.js';
import type { Store } from '../ports/store.js';
import { presentResult } from '../result/present.js';
import { previewOf } from '../result/preview.js';
import { withoutSecrets } from '../result/secrets.js';
import { withProjectsOffered } from './bare-project.js';
import { runOnNamed } from './encoded-names.js';
import type { Invocation } from './hook.js';
import type { CallRequest } from './request.js';

/** What the hooks wrap: a preview, or the checks that may ask GitLab or the user, and then the action. */
export class Executor {
  constructor(
    private readonly policy: Policy,
    private readonly settings: Settings,
    private readonly store: Store,
    private readonly availability: Availability,
    private readonly confinement?: Confinement,
  ) {}

  async execute(invocation: Invocation, request: CallRequest, cancel: CancelSignal): Promise<JsonObject> {
    const { action, input, call } = invocation;
    if (this.isPreviewed(action)) return withoutSecrets(previewOf(action, input), call.caller.token);

    if (input.quick_actions === true) this.confinement?.refuseQuickActions('Leave quick_actions out');
    return await this.availability.guard(invocation, () => this.run(invocation, request, cancel));
  }

  private async run(invocation: Invocation, request: CallRequest, cancel: CancelSignal): Promise<JsonObject> {
    const { action } = invocation;
    if (changesData(action) || mayNeedConfirmation(action)) await this.guardChange(invocation, request);
    cancel.throwIfAborted();
    let result: object;
    try {
      result = await runOnNamed(invocation);
    } catch (error) {
      throw await withProjectsOffered(error, invocation);
    }
    return presentResult(result, invocation);
  }

  private async guardChange(invocation: Invocation, request: CallRequest): Promise<void> {
    const { action, parent } = invocation;
    await refuseMarkedText(invocation, request);
    await confirmDeclaredDangers(invocation, request);
    const loss = changesData(action) && !parent && (await cutTextDanger(this.store, invocation));
    if (loss) await requireConfirmation(invocation, request, loss);
    if (action.publishes) await this.admitPublished(invocation, request);
    await keepCommandsAsText(invocation);
  }

  /** The quick actions in a draft meet the same guards as those of a call. */
  private async admitPublished(invocation: Invocation, request: CallRequest): Promise<void> {
    const { action, input } = invocation;
    const commands = await commandsPublished(invocation);
    if (commands.length === 0) return;
    const named = listed(commands, 10);
    this.confinement?.refuseQuickActions(`Take ${named} out of the draft`);
    await this.policy.checkInput(action, input, effectsOfAll(commands, action));
    await requireConfirmation(invocation, request, `run the quick actions of a draft (${named})`);
  }

  /** A preview asks nothing of GitLab, and shows the names as given. */
  hasNames({ action, input }: Invocation): boolean {
    return !this.isPreviewed(action) && holdsNames(input, action.params);
  }

  isPreviewed(action: Action): boolean {
    return this.settings.safeMode && changesData(action);
  }
}
