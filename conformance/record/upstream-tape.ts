import type { IncomingMessage } from 'node:http';
import { IDENTITY_LOOKUPS } from '../replay/requests.js';
import type { Tap } from '../server/proxy.js';
import type { UpstreamScript } from '../session/schema.js';
import { parseJson } from '../wire/messages.js';
import { type Body, bodyOf } from './body.js';

type Reply = UpstreamScript['replies'][number];

interface Exchange {
  request: string;
  query: URLSearchParams;
  body: Body;
  isJson: boolean;
  reply?: { message: IncomingMessage; body: Body };
  startedAt: number;
  endedAt: number;
  aborted: boolean;
}

/** The only headers that are kept, so that no cookie is. */
const KEPT_HEADERS = /^(link|retry-after|x-(page|per-page|next-page|prev-page|total|total-pages))$/;

const isJson = ({ headers }: IncomingMessage): boolean => /[/+]json\b/.test(headers['content-type'] ?? '');

function replyOf({ request, reply }: Exchange): Reply[] {
  if (!reply) return [];
  const { message, body } = reply;
  const type = message.headers['content-type'] ?? '';
  // The stand-in gives JSON and plain text their types by itself.
  const typed = (name: string): boolean => name === 'content-type' && !/^(application\/json|text\/plain)\b/.test(type);
  const headers = Object.entries(message.headers).filter(([name]) => KEPT_HEADERS.test(name) || typed(name));
  const text = body.text();
  const readable = text !== undefined && /^text\/|[/+](xml|x-ndjson|x-www-form-urlencoded)\b/.test(type);
  const json = isJson(message) ? parseJson(text ?? '') : undefined;
  const content = json !== undefined ? { json } : readable ? { text } : body.size > 0 && { bytes: body.size };
  const kept = headers.length > 0 && { headers: Object.fromEntries(headers) as Record<string, string> };
  return [{ request, times: 1, status: message.statusCode, ...kept, ...content }];
}

function requestOf({ request, query, body, isJson, aborted }: Exchange): { request: string } {
  const values = [...query].map(([name, value]) => [name, name.endsWith('[]') ? query.getAll(name) : value] as const);
  return {
    request,
    ...(values.length > 0 && { query: Object.fromEntries(values) }),
    ...(isJson && body.size > 0 && { body: parseJson(body.text() ?? '') }),
    ...(aborted && { aborted }),
  };
}

/** One upstream's side of a recording. */
export class UpstreamTape {
  private readonly exchanges: Exchange[] = [];

  /** GitLab has no `variable`: it has a key of its own, and paths below /api/v4. */
  constructor(
    private readonly variable: string | undefined,
    private readonly changed: () => void,
  ) {}

  tap(message: IncomingMessage): Tap {
    const [path = '', ...search] = (message.url ?? '').split('?');
    const exchange: Exchange = {
      request: `${message.method} ${this.variable ? path : path.replace(/^\/api\/v4/, '')}`,
      query: new URLSearchParams(search.join('?')),
      body: bodyOf(message),
      // The stand-in reads a body as JSON under this type alone.
      isJson: message.headers['content-type']?.startsWith('application/json') ?? false,
      startedAt: performance.now(),
      endedAt: Infinity,
      aborted: false,
    };
    if (this.variable || !IDENTITY_LOOKUPS.includes(exchange.request)) this.exchanges.push(exchange);
    return {
      response: (reply) => void (exchange.reply = { message: reply, body: bodyOf(reply) }),
      closed: (aborted) => {
        Object.assign(exchange, { aborted, endedAt: performance.now() });
        if (aborted) this.changed();
      },
    };
  }

  /** The names of the holds that stand for the requests which a cancel at this time cut short. */
  cutShortAt(time: number): string[] {
    const names = this.exchanges.map(({ aborted, startedAt, endedAt }, i) =>
      aborted && startedAt < time && time < endedAt ? [this.holdName(i)] : [],
    );
    return names.flat();
  }

  private holdName(index: number): string {
    return `${this.variable ?? 'request'}-${index + 1}`;
  }

  script(): Partial<UpstreamScript> {
    const { exchanges } = this;
    const holds = exchanges.flatMap(({ request, aborted }, i) => {
      const skip = aborted ? exchanges.slice(0, i).filter((other) => other.request === request).length : 0;
      return aborted ? [[this.holdName(i), { request, skip }] as const] : [];
    });
    // Once two requests have overlapped, the order of all that follow depends on which reply came first.
    const overlap = exchanges.findIndex(({ endedAt }, i) => (exchanges[i + 1]?.startedAt ?? Infinity) < endedAt);
    const all = exchanges.map(requestOf);
    return {
      replies: exchanges.filter(({ aborted }) => !aborted).flatMap(replyOf),
      ...(holds.length > 0 && { holds: Object.fromEntries(holds) }),
      requests: overlap < 0 ? all : [...all.slice(0, overlap), { any_order: all.slice(overlap) }],
    };
  }
}
