import type { IncomingMessage } from 'node:http';
import { IDENTITY_LOOKUPS } from '../replay/requests.js';
import type { GitLabScript } from '../session/schema.js';
import { parseJson } from '../wire/messages.js';
import { type Body, bodyOf, type Tap } from './proxy.js';

type Reply = GitLabScript['replies'][number];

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

const isJson = ({ headers }: IncomingMessage): boolean => headers['content-type']?.includes('json') ?? false;

function replyOf({ request, reply }: Exchange): Reply[] {
  if (!reply) return [];
  const { message, body } = reply;
  const headers = Object.entries(message.headers).filter(([name]) => KEPT_HEADERS.test(name));
  const text = body.text();
  const readable = text !== undefined && message.headers['content-type']?.startsWith('text/');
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

/** The GitLab side of a recording. */
export class GitLabTape {
  private readonly exchanges: Exchange[] = [];

  constructor(private readonly changed: () => void) {}

  tap(message: IncomingMessage): Tap {
    const [path = '', ...search] = (message.url ?? '').split('?');
    const exchange: Exchange = {
      request: `${message.method} ${path.replace(/^\/api\/v4/, '')}`,
      query: new URLSearchParams(search.join('?')),
      body: bodyOf(message),
      isJson: isJson(message),
      startedAt: performance.now(),
      endedAt: Infinity,
      aborted: false,
    };
    if (!IDENTITY_LOOKUPS.includes(exchange.request)) this.exchanges.push(exchange);
    return {
      response: (reply) => (exchange.reply = { message: reply, body: bodyOf(reply) }),
      closed: (aborted) => {
        Object.assign(exchange, { aborted, endedAt: performance.now() });
        if (aborted) this.changed();
      },
    };
  }

  /** The names of the holds that stand for the requests which a cancel at this time cut short. */
  cutShortAt(time: number): string[] {
    const names = this.exchanges.map(({ aborted, startedAt, endedAt }, i) =>
      aborted && startedAt < time && time < endedAt ? [`request-${i + 1}`] : [],
    );
    return names.flat();
  }

  script(): Partial<GitLabScript> {
    const { exchanges } = this;
    const holds = exchanges.flatMap(({ request, aborted }, i) => {
      const skip = aborted ? exchanges.slice(0, i).filter((other) => other.request === request).length : 0;
      return aborted ? [[`request-${i + 1}`, { request, skip }] as const] : [];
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
