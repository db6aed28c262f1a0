import { isMap, parseDocument } from 'yaml';
import { type Message, objectOf, parseMessages } from '../wire/messages.js';

/** Gives a progress token to each tool call that has none, since a session without frames would test no progress. */
export class AddedTokens {
  private readonly tokens = new Set<unknown>();

  constructor(private readonly onFirst: () => void) {}

  get any(): boolean {
    return this.tokens.size > 0;
  }

  /** Adds to the text itself: parsing and writing it again would round the large numbers among the arguments. */
  addTo(text: string): string {
    const [message, ...batched] = parseMessages(text) ?? [];
    if (message?.method !== 'tools/call' || 'progressToken' in objectOf(message.params?._meta)) return text;
    const hasMeta = '_meta' in objectOf(message.params);
    const holder = parseDocument(text).getIn(hasMeta ? ['params', '_meta'] : ['params'], true);
    if (batched.length > 0 || !isMap(holder) || !holder.range) return text;
    if (!this.any) this.onFirst();
    const token = `recorded-${this.tokens.size + 1}`;
    this.tokens.add(token);
    const field = hasMeta ? `"progressToken":"${token}"` : `"_meta":{"progressToken":"${token}"}`;
    const inside = holder.range[0] + 1;
    return text.slice(0, inside) + field + (holder.items.length > 0 ? ',' : '') + text.slice(inside);
  }

  /** A frame for such a token is ours. The client did not ask for it. */
  owns({ method, params }: Message): boolean {
    return method === 'notifications/progress' && this.tokens.has(params?.progressToken);
  }
}
