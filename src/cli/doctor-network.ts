// The checks of `doctor` for a company's network. Each has a line only where it is set up, or at fault.
import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Config } from '../config/options.js';
import { GitLabError, messageOf } from '../core/common/errors.js';
import type { CheckResult } from './check-result.js';

export const NETWORK_CHECKS = ['cert', 'headers'] as const;
type NetworkResults = Partial<Record<(typeof NETWORK_CHECKS)[number], CheckResult>>;

export const EXPIRY_NOTICE_MS = 14 * 24 * 3600_000;

/** `error` is what kept a request from GitLab, if anything did. */
export async function checkNetwork(config: Config, error?: unknown): Promise<NetworkResults> {
  const cert = await checkCertificate(config, error);
  const headers = checkHeaders(config, error);
  return { ...(cert && { cert }), ...(headers && { headers }) };
}

async function checkCertificate({ clientCertFile }: Config, error: unknown): Promise<CheckResult | undefined> {
  const refusal = error instanceof GitLabError && error.fault.culprit === 'cert' ? error.message : undefined;
  const certificate = await certificateIn(clientCertFile);
  if (!certificate) return refusal ? ['FAIL', refusal] : undefined;

  const name = `The client certificate ${certificate.subject?.replaceAll('\n', ', ') ?? `in ${clientCertFile}`}`;
  const left = Date.parse(certificate.validTo) - Date.now();
  if (left < 0) return ['FAIL', `${name} expired on ${certificate.validTo}. Get a new one.`];
  if (refusal) return ['FAIL', refusal];
  if (error && /ECONNRESET|EPIPE/.test(messageOf(error)))
    return ['warn', `${name} may have been refused: some servers only hang up. Check who signed it.`];
  if (left < EXPIRY_NOTICE_MS) return ['warn', `${name} expires on ${certificate.validTo}. Get a new one.`];
  return error ? undefined : ['ok', `${name} is not refused.`];
}

async function certificateIn(file: string | undefined): Promise<X509Certificate | undefined> {
  try {
    return file ? new X509Certificate(await readFile(file)) : undefined;
  } catch {
    // The request has said why.
    return undefined;
  }
}

function checkHeaders({ extraHeaders }: Config, error: unknown): CheckResult | undefined {
  const names = Object.keys(extraHeaders ?? {}).join(', ');
  if (!error) return names ? ['ok', `GitLab answers with ${names} sent.`] : undefined;
  if (!(error instanceof GitLabError) || error.fault.culprit !== 'gateway') return undefined;
  return names
    ? [
        'FAIL',
        `A gateway seems to answer in GitLab's place, though ${names} went along. Check GITLAB_MCP_EXTRA_HEADERS.`,
      ]
    : ['warn', 'If a gateway answers in place of GitLab, give the headers that it wants in GITLAB_MCP_EXTRA_HEADERS.'];
}
