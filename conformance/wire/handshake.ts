/** Agreeing on a revision, and learning what the server offers. */
import { CLIENT_INFO, type Connection, type Reply } from './connection.js';
import { type Json, objectOf } from './messages.js';
import { Breakdown, Timeout, UnspokenRevision } from './wire.js';

/** An internal error, a header mismatch and a missing capability: a server that speaks the revision sends these too. */
const INCONCLUSIVE_CODES = [-32603, -32020, -32021];
/** The statuses under which a server refuses the request itself, and not its sender or the moment. */
const CONCLUSIVE_STATUSES = [200, 400, 404, 405];
const MAX_TOOL_PAGES = 100;

const LEGACY_SSE =
  'this is the HTTP+SSE transport of 2024-11-05, which is deprecated and which the gate does not speak. ' +
  "Give the server's Streamable HTTP endpoint, which is usually /mcp, or its stdio command";

/** Only an answer in the protocol shows that a revision is not spoken. Anything else leaves that open. */
async function refusal(connection: Connection, method: string, { error, lost, head }: Reply): Promise<Breakdown> {
  const { revision, wire } = connection;
  const isConclusive = CONCLUSIVE_STATUSES.includes(head?.status ?? 200);
  if (error && isConclusive && !INCONCLUSIVE_CODES.includes(error.code)) {
    return new UnspokenRevision(`the server does not speak ${revision} (${error.message})`);
  }
  if (head && isConclusive && (await wire.isLegacySse?.())) return new Breakdown(LEGACY_SSE);
  const status = head && head.status !== 200 ? ` (HTTP ${head.status})` : '';
  return new Breakdown(`${method} failed: ${lost ?? (error ? error.message + status : 'no protocolVersion')}`);
}

async function discover(connection: Connection): Promise<Json> {
  const reply = await connection.attempt('server/discover').catch((error: unknown) => {
    if (!(error instanceof Timeout)) throw error;
    throw new Breakdown(
      `${error.message}. If the server is of the 2025 era only, name its revision with --revision, or under "revisions" in the config file`,
    );
  });
  if (!reply.result) throw await refusal(connection, 'server/discover', reply);
  if ([reply.result.supportedVersions].flat().includes(connection.revision)) return objectOf(reply.result.capabilities);
  throw new UnspokenRevision(`the server does not speak ${connection.revision} (not listed)`);
}

async function initialize(connection: Connection, anyRevision: boolean): Promise<Json> {
  const { revision } = connection;
  const hello = { protocolVersion: revision, capabilities: connection.capabilities(), clientInfo: CLIENT_INFO };
  const reply = await connection.attempt('initialize', hello);
  const offered = reply.result?.protocolVersion;
  if (typeof offered !== 'string') throw await refusal(connection, 'initialize', reply);
  if (offered !== revision && !anyRevision) {
    throw new UnspokenRevision(`the server does not speak ${revision} (it offers ${offered})`);
  }
  connection.revision = offered;
  await connection.within(
    'answer to notifications/initialized',
    connection.send({ method: 'notifications/initialized' }),
  );
  return objectOf(reply.result?.capabilities);
}

/** Gives the server's capabilities. With `anyRevision`, it may offer another revision in place of the one asked for. */
export const handshake = (connection: Connection, anyRevision: boolean): Promise<Json> =>
  connection.era === 2026 ? discover(connection) : initialize(connection, anyRevision);

export async function listTools(connection: Connection): Promise<Json[]> {
  const tools: Json[] = [];
  let cursor: unknown;
  for (let page = 0; page < MAX_TOOL_PAGES; page++) {
    const { result, error } = await connection.request('tools/list', { cursor });
    if (!Array.isArray(result?.tools)) throw new Breakdown(`tools/list failed: ${error?.message ?? 'no tools'}`);
    tools.push(...result.tools.map(objectOf));
    cursor = result.nextCursor;
    if (!cursor) return tools;
  }
  throw new Breakdown(`tools/list has over ${MAX_TOOL_PAGES} pages`);
}
