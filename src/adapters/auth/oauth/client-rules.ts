// What a client may say of itself, in a registration or in a metadata document.
import { type ClientMetadata, errors } from 'oidc-provider';
import { isLoopbackUrl } from '../../../config/values.js';

export const GRANT_TYPES = ['authorization_code', 'refresh_token'];

/** The one address that is neither HTTPS nor loopback. Only the application on the user's own machine gets it. */
const CURSOR_REDIRECT = 'cursor://anysphere.cursor-mcp/oauth/callback';

/** The metadata is stored, and anyone can register. */
const MAX_BYTES = 3072;

/** The rest is OpenID's, or is never shown. A `scope` would keep the client from asking for more later. */
const KEPT_FIELDS = new Set([
  'application_type',
  'client_id',
  'client_id_issued_at',
  'client_name',
  'client_secret',
  'client_secret_expires_at',
  'grant_types',
  'jwks',
  'jwks_uri',
  'redirect_uris',
  'response_types',
  'token_endpoint_auth_method',
  'token_endpoint_auth_methods_supported',
  'token_endpoint_auth_signing_alg',
]);

/** Runs before the library's own checks, so nothing has its type yet. */
export function applyClientRules(metadata: ClientMetadata): void {
  for (const name of Object.keys(metadata)) if (!KEPT_FIELDS.has(name)) delete metadata[name];
  if (Array.isArray(metadata.grant_types))
    metadata.grant_types = metadata.grant_types.filter((type: string) => GRANT_TYPES.includes(type));
  if (Array.isArray(metadata.redirect_uris) && !metadata.redirect_uris.every(isSafeRedirect))
    throw new errors.InvalidClientMetadata('redirect_uris must be https://, or http:// on localhost, with no user');
  if (Buffer.byteLength(JSON.stringify(metadata)) > MAX_BYTES)
    throw new errors.InvalidClientMetadata(`the client's metadata must be within ${MAX_BYTES} bytes`);
}

function isSafeRedirect(uri: unknown): boolean {
  if (typeof uri !== 'string' || !URL.canParse(uri)) return false;
  const { protocol, username, password } = new URL(uri);
  // A user's name would let https://claude.ai@example.com read as another host.
  if (username || password) return false;
  return uri === CURSOR_REDIRECT || protocol === 'https:' || (protocol === 'http:' && isLoopbackUrl(uri));
}
