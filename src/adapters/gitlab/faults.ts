import type { IncomingMessage } from 'node:http';
import { GitLabError, type GitLabFault, MAY_HAVE_SUCCEEDED } from '../../core/common/errors.js';
import { isObject, objectsIn } from '../../core/common/json.js';
import { shorten } from '../../core/common/text.js';
import type { Method } from '../../core/ports/gitlab.js';
import type { Connector } from './connections.js';
import { isGeneralLimit } from './limit-scope.js';
import type { NetworkFault } from './round-trip.js';

/** What an error message needs to know of the request that failed. */
export interface SentRequest {
  readonly connector: Connector;
  readonly method: Method;
  readonly isRead: boolean;
  /** Absent once a redirect has led away from GitLab. */
  readonly token?: string;
  readonly extraHeaders?: Readonly<Record<string, string>>;
}

/** The fields of GitLab's error replies. `message` may be a text, a list, or lists by field. */
interface ErrorBody {
  message?: unknown;
  error?: unknown;
  error_description?: unknown;
  /** GraphQL's. */
  errors?: unknown;
  scope?: unknown;
}

const CHECK_URL = 'Check GITLAB_URL, and any proxy or sign-in gateway in front of GitLab.';
const CHECK_CERTIFICATE = 'Name one that it accepts with --client-cert-file and --client-key-file.';
/** The TLS alerts with which a server refuses our certificate, or the lack of one. */
const CERTIFICATE_ALERT = /alert (certificate \w+|bad certificate|unsupported certificate|unknown ca)/;
/** nginx completes the handshake, and answers with one of these pages. */
const CERTIFICATE_PAGE = /No required SSL certificate was sent|The SSL certificate error/;
const TRANSIENT_STATUSES = [429, 500, 502, 503, 504];
const MAX_DETAIL_LENGTH = 400;

const ADVICE: Record<number, string> = {
  400: 'Correct the parameters and try again.',
  401: 'The token may be wrong, expired or revoked, or its user may not do this. Check the token.',
  403: "The token's user lacks the role for this, or the feature is off or unlicensed.",
  404: 'Check the id or path. GitLab also answers 404 where the token has no access.',
  407: 'The proxy wants credentials: put them in HTTPS_PROXY or HTTP_PROXY.',
  409: 'That conflicts with the current state: read it before trying again.',
  413: 'That is more than GitLab, or a proxy in front of it, accepts. Send less, or ask its administrator.',
  414: 'The parameters are too long for a URL. Send fewer or shorter ones.',
};

/** GitLab, or the storage that it redirected to, answered with an error status. */
export function refusal(sent: SentRequest, response: IncomingMessage, text: string, now: number): GitLabError {
  const status = response.statusCode ?? 0;
  const retryAfterMs = retryAfterOf(response, now);
  const fault = { status, transient: TRANSIENT_STATUSES.includes(status), retryAfterMs };
  // Storage errors repeat the signed URL, so their bodies are left out.
  if (sent.token === undefined) {
    const advice = "Try again; if it lasts, tell GitLab's administrator.";
    return new GitLabError('gitlab', `${nameOf(sent)} answered ${status}. ${advice}`, fault);
  }

  const isPage = isHtml(response) || looksLikeMarkup(text);
  const certificateProblem = isPage && CERTIFICATE_PAGE.exec(text)?.[0];
  if (certificateProblem) return certificateRefusal(sent, certificateProblem);
  const body = isPage ? undefined : parsed(text);
  const words = detailOf(body).replace(new RegExp(`^${status} `), '');
  const detail = shorten(withoutCredentials(words, sent), MAX_DETAIL_LENGTH);
  const what = isPage ? ' with an HTML page' : detail && `: ${detail.replace(/\.$/, '')}`;
  const advice =
    isPage && status < 500 && ![407, 413, 414, 429].includes(status)
      ? `That is not GitLab's API speaking. ${CHECK_URL}`
      : adviceFor(sent, status, body, retryAfterMs);
  const code = isObject(body) && typeof body.error === 'string' ? /^[a-z_]{1,40}$/.exec(body.error)?.[0] : undefined;
  const guess = advice === ADVICE[status] || status === 405 ? advice : undefined;
  // GitLab's API refuses in JSON.
  const culprit = [401, 403].includes(status) && !isObject(body) ? 'gateway' : undefined;
  const message = `GitLab answered ${status}${what}. ${advice}`.trim();
  const isGeneral = (status === 429 && isGeneralLimit(response.headers)) || undefined;
  return new GitLabError('gitlab', message, { ...fault, guess, code, culprit, isGeneralLimit: isGeneral });
}

/** A reply that claims success but cannot be used. `problem` follows "GitLab answered 200". */
export function unusable(
  sent: SentRequest,
  status: number,
  problem: string,
  advice = CHECK_URL,
  culprit?: 'gateway',
): GitLabError {
  const outcome = sent.isRead ? '' : ` ${MAY_HAVE_SUCCEEDED}`;
  return new GitLabError('gitlab', `${nameOf(sent)} answered ${status} ${problem}. ${advice}${outcome}`, {
    status,
    culprit,
  });
}

export function networkError(sent: SentRequest, fault: NetworkFault): GitLabError {
  // In TLS 1.3 that comes only after our side of the handshake is over.
  const alert = CERTIFICATE_ALERT.exec(fault.message)?.[1];
  if (alert) return certificateRefusal(sent, alert);
  if (fault.stage === 'connecting') return unreachable(sent, fault);
  const cause = fault.code === 'ETIMEDOUT' || !fault.code ? fault.message : fault.code;
  const what =
    fault.stage === 'waiting' ? `${nameOf(sent)} gave no answer` : `${nameOf(sent)} sent a reply that was cut short`;
  const isHttp = !fault.code.startsWith('HPE_');
  const advice = sent.isRead ? (isHttp ? 'Try again.' : CHECK_URL) : MAY_HAVE_SUCCEEDED;
  return new GitLabError('gitlab', `${what} (${cause}). ${advice}`, { transient: isHttp });
}

export function rateLimitAdvice(retryAfterMs: number | undefined): string {
  const when = retryAfterMs === undefined ? 'a minute' : `${Math.max(1, Math.ceil(retryAfterMs / 1000))} s`;
  return `That is its rate limit. Try again in ${when}.`;
}

export function isHtml(response: IncomingMessage): boolean {
  return /^text\/html/i.test(response.headers['content-type'] ?? '');
}

export function looksLikeMarkup(text: string): boolean {
  return text.trimStart().startsWith('<');
}

function certificateRefusal({ connector }: SentRequest, words: string): GitLabError {
  const message = `${connector.origin} wants a valid client certificate (${words}). ${CHECK_CERTIFICATE}`;
  return new GitLabError('unreachable', message, { culprit: 'cert' });
}

function unreachable(sent: SentRequest, { code, message }: NetworkFault): GitLabError {
  const { origin, proxy } = sent.connector;
  const name = sent.token === undefined ? "GitLab's file storage" : 'GitLab';
  const failed = (cause: string, advice: string, fault?: GitLabFault): GitLabError => {
    const where = `${name} at ${origin}${proxy ? ` through the proxy ${proxy}` : ''}`;
    return new GitLabError('unreachable', `Cannot reach ${where}: ${cause}. ${advice}`, {
      transient: false,
      culprit: proxy ? 'proxy' : undefined,
      ...fault,
    });
  };
  const check = proxy ? 'Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY.' : 'Check GITLAB_URL and the network.';

  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') return failed(`the host name does not resolve (${code})`, check);
  if (code === 'EPROXY' || /^Socks.*(Authentication|rejected)|no accepted auth/i.test(message))
    return failed(message, check);
  if (/CERT|SIGNATURE|_CA$/.test(code)) {
    const advice = 'If a private CA signed it, name that CA with --ca-file.';
    return failed(`its TLS certificate is not trusted (${code})`, advice, { culprit: 'tls' });
  }
  if (/^EPROTO$|SSL|TLS/.test(code)) {
    // TLS 1.2 has no alert of its own for a missing certificate.
    const guess = message.includes('alert handshake failure') ? 'want a client certificate' : 'speak plain http://';
    return failed(`the TLS handshake failed (${code})`, `It may ${guess}. ${check}`, { culprit: 'tls' });
  }
  return failed(code === 'ETIMEDOUT' ? 'the connection timed out' : code || message, check, { transient: true });
}

function nameOf({ connector, token }: SentRequest): string {
  return token === undefined ? `GitLab's file storage at ${connector.origin}` : 'GitLab';
}

function adviceFor({ method, isRead }: SentRequest, status: number, body: unknown, retryAfterMs?: number): string {
  const { error, scope }: ErrorBody = isObject(body) ? body : {};
  if (error === 'insufficient_scope' || error === 'insufficient_granular_scope') {
    return `Use a token with the scope ${shorten(flatten(scope) || 'that this needs', 80)}.`;
  }
  if (status === 429) return rateLimitAdvice(retryAfterMs);
  if (status >= 500) return isRead ? 'Try again later.' : MAY_HAVE_SUCCEEDED;
  if (status === 405) {
    // GitLab redirects only a GET to a project's new path.
    return method === 'GET'
      ? 'If the page number is very high, narrow the list or use keyset pagination.'
      : 'If the project was moved or renamed, use its new path or numeric id; otherwise its state does not allow this.';
  }
  return ADVICE[status] ?? '';
}

function retryAfterOf({ headers, statusCode }: IncomingMessage, now: number): number | undefined {
  const header = headers['retry-after'];
  const serverNow = Date.parse(headers.date ?? '') || now;
  let ms = NaN;
  if (header) ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - serverNow;
  else if (statusCode === 429) ms = Number(headers['ratelimit-reset']) * 1000 - serverNow;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function detailOf(body: unknown): string {
  const { message, error, error_description, errors }: ErrorBody = isObject(body) ? body : {};
  const parts = [message, error, error_description, ...objectsIn(errors).map((each) => each.message)].filter(Boolean);
  return (parts.length > 0 ? parts : [body])
    .map((part) => flatten(part))
    .join(': ')
    .replace(/\s+/g, ' ')
    .trim();
}

/** `{name: ['is taken', 'is long']}` reads "name is taken, is long". */
function flatten(value: unknown, depth = 0): string {
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  if (depth > 5) return '';
  if (Array.isArray(value)) return value.map((item) => flatten(item, depth + 1)).join(', ');
  if (!isObject(value)) return '';
  return Object.entries(value)
    .map(([key, item]) => `${key === 'base' || key === 'error' ? '' : `${key} `}${flatten(item, depth + 1)}`)
    .join('; ');
}

/** Drops our token, what may be secret in the extra headers, and the password and query of any URL. */
function withoutCredentials(text: string, { token, extraHeaders = {} }: SentRequest): string {
  const words = Object.values(extraHeaders).flatMap((value) => value.match(/[^\s;,=]{6,}/g) ?? []);
  const cleaned = words.reduce(
    (rest, word) => rest.replaceAll(word, '[header]'),
    token ? text.replaceAll(token, '[token]') : text,
  );
  return cleaned.replace(/:\/\/\S+/g, (url) => url.replace(/^:\/\/[^/]*@/, '://').replace(/\?.*/, ''));
}
