import { readFile } from 'node:fs/promises';
import type { ConnectionOptions, SecureContextOptions } from 'node:tls';
import { GitLabError, messageOf } from '../../core/common/errors.js';

export interface Trust {
  readonly caFile?: string;
  readonly skipTlsVerify?: boolean;
}

export interface ClientCertificate {
  readonly clientCertFile?: string;
  readonly clientKeyFile?: string;
  readonly clientKeyPassphrase?: string;
}

/** OpenSSL's words for these say little. */
const CERTIFICATE_PROBLEMS: [code: RegExp, problem: string][] = [
  [
    /BAD_DECRYPT|BAD_PASSWORD|INTERRUPTED/,
    'the key is encrypted, and GITLAB_MCP_CLIENT_KEY_PASSPHRASE does not open it',
  ],
  [/MISMATCH/, 'the key does not belong to the certificate'],
  [/NO_START_LINE/, 'the file holds no certificate in PEM format'],
  [/UNSUPPORTED/, 'no private key in PEM format was found'],
];

export async function tlsOptionsFor(trust: Trust, client: ClientCertificate = {}): Promise<ConnectionOptions> {
  const verification = trust.skipTlsVerify ? { rejectUnauthorized: false } : {};
  const ca = await authoritiesOf(trust);
  if (!ca && !client.clientCertFile) return verification;
  const { createSecureContext } = await import('node:tls');
  try {
    return { ...verification, secureContext: createSecureContext({ ca, ...(await identityOf(client)) }) };
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    const problem = CERTIFICATE_PROBLEMS.find(([known]) => known.test(code))?.[1] ?? messageOf(error);
    const advice = 'Check --client-cert-file and --client-key-file.';
    throw new GitLabError('unreachable', `Cannot load the client certificate: ${problem}. ${advice}`, {
      culprit: 'cert',
    });
  }
}

async function authoritiesOf({ caFile, skipTlsVerify }: Trust): Promise<string[] | undefined> {
  if (!caFile || skipTlsVerify) return undefined;
  const { rootCertificates } = await import('node:tls');
  try {
    // Naming any CA replaces all that Node would have trusted, so those are named again.
    const files = [caFile, process.env.NODE_EXTRA_CA_CERTS].filter((file): file is string => Boolean(file));
    return [...rootCertificates, ...(await Promise.all(files.map((file) => readFile(file, 'utf8'))))];
  } catch (error) {
    throw new GitLabError('unreachable', `Cannot load the CA certificates: ${messageOf(error)}. Check --ca-file.`, {
      culprit: 'tls',
    });
  }
}

async function identityOf(client: ClientCertificate): Promise<SecureContextOptions> {
  const { clientCertFile: cert, clientKeyFile: key = cert, clientKeyPassphrase: passphrase } = client;
  return cert && key ? { cert: await readFile(cert), key: await readFile(key), passphrase } : {};
}
