import { Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../../../config/options.js';
import { CONFIG } from '../../../../config/tokens.js';
import { ActionError } from '../../../../core/common/errors.js';
import { didYouMean, quote } from '../../../../core/common/text.js';
import { Clock } from '../../../../core/ports/clock.js';
import { Reads } from '../reads.js';
import { Registry } from '../registry.js';
import type { Prompt } from './prompt.js';

@Injectable()
export class Prompts extends Registry<Prompt> {
  constructor(
    private readonly reads: Reads,
    private readonly clock: Clock,
    @Inject(CONFIG) private readonly config: Config,
  ) {
    super();
  }

  async named(name: string): Promise<Prompt> {
    const prompt = (await this.all()).find((each) => each.name === name);
    if (prompt && (await this.isOn(prompt))) return prompt;
    const names = (await this.offered()).map((each) => each.name);
    throw new ActionError('input', `Unknown prompt ${quote(name)}.${didYouMean(name, names)}`);
  }

  protected keyOf({ name }: Prompt): string {
    return name;
  }

  protected async isOn({ actions }: Prompt): Promise<boolean> {
    for (const action of actions) if (!(await this.reads.isOn(action))) return false;
    return true;
  }

  protected async loadBuiltIn(): Promise<Prompt[]> {
    if (!this.config.gitlabUrl || this.config.capabilitySurface === 'minimal') return [];
    return (await import('./built-in.js')).builtInPrompts(this.reads, this.clock);
  }
}
