import { Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../../../config/options.js';
import { CONFIG } from '../../../../config/tokens.js';
import { ActionError } from '../../../../core/common/errors.js';
import { didYouMean, quote } from '../../../../core/common/text.js';
import { Clock } from '../../../../core/ports/clock.js';
import { Reads } from '../reads.js';
import type { Prompt } from './prompt.js';

/** The prompts of one server: the built-in ones, which load at first use, and an application's. */
@Injectable()
export class Prompts {
  private readonly added: Prompt[] = [];
  private builtIn?: Promise<Prompt[]>;

  constructor(
    private readonly reads: Reads,
    private readonly clock: Clock,
    @Inject(CONFIG) private readonly config: Config,
  ) {}

  /** It replaces a built-in one of the same name. */
  add(prompt: Prompt): void {
    this.added.push(prompt);
  }

  /** Those that are on. */
  async offered(): Promise<Prompt[]> {
    const offered: Prompt[] = [];
    for (const prompt of await this.all()) if (await this.isOn(prompt)) offered.push(prompt);
    return offered;
  }

  async named(name: string): Promise<Prompt> {
    const prompt = (await this.all()).find((each) => each.name === name);
    if (prompt && (await this.isOn(prompt))) return prompt;
    const names = (await this.offered()).map((each) => each.name);
    throw new ActionError('input', `Unknown prompt ${quote(name)}.${didYouMean(name, names)}`);
  }

  private async isOn({ actions }: Prompt): Promise<boolean> {
    for (const action of actions) if (!(await this.reads.isOn(action))) return false;
    return true;
  }

  private async all(): Promise<Prompt[]> {
    const builtIn = await (this.builtIn ??= this.load());
    return [...this.added, ...builtIn.filter(({ name }) => !this.added.some((own) => own.name === name))];
  }

  private async load(): Promise<Prompt[]> {
    if (!this.config.gitlabUrl || this.config.capabilitySurface === 'minimal') return [];
    return (await import('./built-in.js')).builtInPrompts(this.reads, this.clock);
  }
}
