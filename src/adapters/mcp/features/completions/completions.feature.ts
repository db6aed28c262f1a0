import type { CompleteRequestParams, Server } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { ActionError } from '../../../../core/common/errors.js';
import { quote } from '../../../../core/common/text.js';
import type { McpFeature, PeerOf } from '../feature.js';
import type { PromptArgument } from '../prompts/prompt.js';
import { Prompts } from '../prompts/prompts.js';
import { answering, Reads } from '../reads.js';
import { Resources, variablesOf } from '../resources/resources.js';

/** The protocol's limit. */
const MAX_CHOICES = 100;

/** `completion/complete`, for the arguments of prompts and the variables of resource templates. */
@Injectable()
export class CompletionsFeature implements McpFeature {
  constructor(
    private readonly prompts: Prompts,
    private readonly resources: Resources,
    private readonly reads: Reads,
  ) {}

  register(server: Server, peerOf: PeerOf): void {
    server.registerCapabilities({ completions: {} });
    server.setRequestHandler('completion/complete', ({ params }, context) =>
      answering(context, peerOf(context), async (origin) => {
        const { name, value } = params.argument;
        const declared = await this.argumentsOf(params.ref);
        const argument = declared.find((each) => each.name === name);
        if (!argument || argument.choices) {
          const values = (argument?.choices ?? []).filter((choice) =>
            choice.toLowerCase().startsWith(value.toLowerCase()),
          );
          return { completion: { values: values.slice(0, MAX_CHOICES), hasMore: values.length > MAX_CHOICES } };
        }
        const { suggest } = await import('./suggest.js');
        const typing = {
          name,
          value,
          siblings: declared.map((each) => each.name),
          earlier: params.context?.arguments ?? {},
        };
        return { completion: { ...(await suggest(typing, this.reads, origin)) } };
      }),
    );
  }

  private async argumentsOf(ref: CompleteRequestParams['ref']): Promise<readonly PromptArgument[]> {
    if (ref.type === 'ref/prompt') return (await this.prompts.named(ref.name)).arguments;
    if (!(await this.resources.offered()).some(({ uri }) => uri === ref.uri))
      throw new ActionError('input', `Unknown resource template ${quote(ref.uri)}.`);
    return variablesOf(ref.uri).map((name) => ({ name }));
  }
}
