import type {
  GetPromptRequestParams,
  GetPromptResult,
  InputRequiredResult,
  Prompt as ListedPrompt,
  Server,
  ServerContext,
} from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { ActionError } from '../../../../core/common/errors.js';
import { quote } from '../../../../core/common/text.js';
import { LiveDialogue } from '../../dialogue/live-dialogue.js';
import { Question, RoundDialogue, RoundServices } from '../../dialogue/round-dialogue.js';
import type { Era } from '../../eras.js';
import type { Peer } from '../../peer.js';
import type { McpFeature, PeerOf } from '../feature.js';
import { refuseCursor } from '../protocol-errors.js';
import { answering } from '../reads.js';
import type { Prompt } from './prompt.js';
import { Prompts } from './prompts.js';

/** `prompts/list` and `prompts/get`. */
@Injectable()
export class PromptsFeature implements McpFeature {
  constructor(
    private readonly prompts: Prompts,
    private readonly services: RoundServices,
  ) {}

  register(server: Server, peerOf: PeerOf, era: Era): void {
    server.registerCapabilities({ prompts: {} });
    server.setRequestHandler('prompts/list', async ({ params }) => {
      refuseCursor(params, 'prompts');
      return { prompts: (await this.prompts.offered()).map(listingOf) };
    });
    server.setRequestHandler('prompts/get', ({ params }, context) => this.get(params, context, peerOf(context), era));
  }

  /** An application's prompt may ask questions, as its actions do. */
  private get(
    params: GetPromptRequestParams,
    context: ServerContext,
    peer: Peer,
    era: Era,
  ): Promise<GetPromptResult | InputRequiredResult> {
    return answering(context, peer, async (origin) => {
      const prompt = await this.prompts.named(params.name);
      const given = checked(params.arguments ?? {}, prompt);
      const subject = [peer.caller.id, 'prompt', prompt.name, given];
      const rounds = era === 'modern' ? new RoundDialogue(context, subject, this.services) : undefined;
      await rounds?.resume();
      try {
        const messages = await prompt.get(given, { ...origin, dialogue: rounds ?? new LiveDialogue(context, peer) });
        return { description: prompt.description, messages };
      } catch (error) {
        if (error instanceof Question && rounds) return rounds.nextRound(error, undefined);
        throw error;
      }
    });
  }
}

function listingOf({ name, title, description, arguments: declared }: Prompt): ListedPrompt {
  const listed = declared.map(({ name, description, required = false }) => ({ name, description, required }));
  return { name, title, description, arguments: listed };
}

/** A form sends its empty fields too. */
function checked(sent: Record<string, string>, prompt: Prompt): Record<string, string> {
  const given = Object.fromEntries(Object.entries(sent).filter(([, value]) => value.trim()));
  const names = prompt.arguments.map(({ name }) => name);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new ActionError(
      'input',
      `${prompt.name} has no argument ${quote(unknown)}. It takes: ${names.join(', ') || 'none'}.`,
    );
  const missing = prompt.arguments.filter(({ name, required }) => required && !Object.hasOwn(given, name));
  if (missing.length > 0)
    throw new ActionError('input', `${prompt.name} needs ${missing.map(({ name }) => name).join(' and ')}.`);
  return given;
}
