import { didYouMean, quote } from '../core/common/text.js';
import { type Config, type GivenOptions, type Option, OPTION_ENTRIES, type OptionName, OPTIONS } from './options.js';
import { isLoopbackUrl } from './values.js';

/** A mistake in the configuration, worded for the operator. */
export class ConfigError extends Error {}

export const NO_OAUTH_IN_PRIVATE_TOKEN =
  'GitLab takes OAuth tokens only in Authorization, so --token-header=private-token needs access tokens, not a sign-in.';

/** Checks the given options and fills in the defaults. `sourceOf` names an option as its user wrote it. */
export function resolveConfig(given: GivenOptions, sourceOf: (name: OptionName) => string = (name) => name): Config {
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(OPTIONS, name));
  if (unknown) throw new ConfigError(`Unknown option "${unknown}".${didYouMean(unknown, Object.keys(OPTIONS))}`);

  const read = (name: OptionName, fallback: string | undefined): unknown => {
    const option: Option<unknown> = OPTIONS[name];
    const written = given[name] ?? fallback;
    const value = isReadable(written, option) ? option.kind.read(written) : undefined;
    if (written !== undefined && value === undefined) {
      // A URL may hold a password.
      const got = option.secret || /[@?]/.test(JSON.stringify(written)) ? '' : ` (got ${quote(written)})`;
      throw new ConfigError(`${sourceOf(name)} must be ${option.kind.expected}${got}.`);
    }
    return value;
  };
  const transport = read('transport', read('http', 'false') ? 'http' : 'stdio');
  const entries = OPTION_ENTRIES.map(([name, option]) => [
    name,
    read(name, transport === 'stdio' ? (option.stdioDefault ?? option.default) : option.default),
  ]);
  const config = { ...Object.fromEntries(entries), transport } as Config;
  if (given.http !== undefined && config.http !== (transport === 'http'))
    throw new ConfigError(`${sourceOf('http')} and ${sourceOf('transport')} contradict each other. Keep one.`);
  checkNetwork(config, sourceOf);
  if (config.transport === 'http') checkSignIn(config, sourceOf);
  return config;
}

/** The readers take text, and a Set or a promise would reach them as "[object …]". */
function isReadable(value: unknown, { kind }: Option<unknown>): boolean {
  if (Array.isArray(value)) return kind.separator !== undefined && value.every((entry) => typeof entry === 'string');
  if (kind.takesObject && Object.prototype.toString.call(value) === '[object Object]') return true;
  return value instanceof URL || ['string', 'number', 'boolean'].includes(typeof value);
}

function checkNetwork(config: Config, sourceOf: (name: OptionName) => string): void {
  const { clientCertFile, gitlabUrl, extraHeaders, tokenHeader, authMode } = config;
  const idle = (['clientKeyFile', 'clientKeyPassphrase'] as const).find((name) => config[name] && !clientCertFile);
  if (idle) throw new ConfigError(`${sourceOf(idle)} has no effect without ${sourceOf('clientCertFile')}.`);
  if (clientCertFile && !gitlabUrl.startsWith('https:'))
    throw new ConfigError(`${sourceOf('clientCertFile')} needs an https:// address for GitLab.`);
  if (extraHeaders?.authorization && tokenHeader === 'authorization') {
    throw new ConfigError(
      `${sourceOf('extraHeaders')} holds Authorization, where the GitLab token goes. Set ${sourceOf('tokenHeader')} to private-token.`,
    );
  }
  if (tokenHeader === 'private-token' && authMode === 'oauth') throw new ConfigError(NO_OAUTH_IN_PRIVATE_TOKEN);
}

function checkSignIn(config: Config, sourceOf: (name: OptionName) => string): void {
  const { authMode, publicUrl, oauthClientUid, oauthClientSecret } = config;
  if (authMode === 'legacy') {
    // The operator would believe that other tokens are kept out.
    const idle = (['oauthClientUid', 'oauthClientSecret'] as const).find((name) => config[name] !== undefined);
    if (idle) throw new ConfigError(`${sourceOf(idle)} has no effect unless ${sourceOf('authMode')} is oauth.`);
    return;
  }
  const needs = (name: OptionName, what: string): ConfigError =>
    new ConfigError(`OAuth needs ${sourceOf(name)}${what}.`);
  if (!publicUrl) throw needs('publicUrl', ': the URL that clients are given, such as https://mcp.example.com/mcp');
  if (!publicUrl.startsWith('https:') && !isLoopbackUrl(publicUrl))
    throw needs('publicUrl', ' to be https://, or on localhost. Tokens would travel unencrypted');
  const application = `a confidential GitLab application with the redirect URI ${new URL(publicUrl).origin}/oauth/callback`;
  if (!oauthClientUid) throw needs('oauthClientUid', `: the Application ID of ${application}`);
  if (!oauthClientSecret) throw needs('oauthClientSecret', `: the secret of ${application}`);
  if (config.redisUrl && !config.oauthEncryptionKey)
    throw needs('oauthEncryptionKey', ' with Redis, the same on every replica. Make one with: openssl rand -base64 32');
}
