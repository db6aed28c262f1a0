/** Starts a server, probes one of its tools in one revision, and stops it again. */
import { allOf } from '../common/all-of.js';
import type { Plan } from '../run/plan.js';
import { launch } from '../server/launch.js';
import { startProxy, underBaseUrl } from '../server/proxy.js';
import { directToLoopback, type Server, type Variables } from '../server/server.js';
import type { Call } from '../wire/call.js';
import { Client } from '../wire/client.js';
import { Breakdown } from '../wire/wire.js';
import { endedInFlight } from './cancel-rules.js';
import type { Evidence } from './evidence.js';
import { CONTROL, ONE_BY_ONE, probe, SIDE_BY_SIDE, type Tool } from './probe.js';

export interface Subject {
  server: Server;
  tool: Tool;
  revision: string;
}

export interface Examination {
  /** Missing if the server did not start. */
  evidence?: Evidence;
  breakdown?: Breakdown;
}

type CleanUp = () => Promise<void>;

/** Stands before each upstream, and notes its requests among the events of the latest call. */
async function watchUpstreams(server: Server, latest: () => Call | undefined, cleanUps: CleanUp[]): Promise<Variables> {
  const env: Variables = {};
  for (const { variable, url, port } of server.upstreams) {
    if (!url) continue;
    const proxy = await startProxy({
      port,
      destination: underBaseUrl(url),
      tap({ method, url: path = '' }) {
        const [call, request] = [latest(), `${method} ${path.split('?')[0]}`];
        call?.add({ kind: 'upstream', request, state: 'sent' });
        return {
          closed: (aborted) => call?.add({ kind: 'upstream', request, state: aborted ? 'aborted' : 'answered' }),
        };
      },
    });
    cleanUps.push(() => proxy.close());
    Object.assign(env, directToLoopback(), { [variable]: proxy.origin });
  }
  return env;
}

/** A stateless server can tell calls apart only by their ids, so no two connections use the same. */
const IDS_PER_CONNECTION = 1000;
let connections = 0;

/** A connection, to a server of its own where the gate starts the server. */
async function open(plan: Plan, { server, tool, revision }: Subject, cleanUps: CleanUp[]): Promise<Client> {
  let client: Client | undefined = undefined;
  const env = await watchUpstreams(server, () => client?.calls.at(-1), cleanUps);
  const running = await launch(server, { env, timeoutMs: plan.timeoutMs });
  const elicitation = tool.answers !== undefined;
  const idsAfter = IDS_PER_CONNECTION * connections++;
  client = new Client(running.open(), { ...plan, revision, idsAfter, elicitation, getStream: true });
  cleanUps.push(async () => {
    await client.close();
    await running.stop();
  });
  return client;
}

export async function examine(plan: Plan, subject: Subject, sideBySide: boolean): Promise<Examination> {
  const lanes = sideBySide ? SIDE_BY_SIDE : ONE_BY_ONE;
  const { inFlightMs, timeoutMs } = plan;
  const cleanUps = lanes.map((): CleanUp[] => []);
  let evidence: Evidence | undefined;
  try {
    const clients = (await allOf(cleanUps.map((own) => open(plan, subject, own)))) as Evidence['clients'];
    const watchesUpstream = subject.server.upstreams.some(({ url }) => url);
    const found = (evidence = { clients, inFlightMs, watchesUpstream, alone: [], together: [], tasks: [] });
    await allOf(clients.map((client) => client.connect()));
    const options = { tool: subject.tool, timeoutMs };
    await allOf(clients.map((client, i) => probe(found, client, lanes[i] ?? [], options)));
    // On the connection that made the cancel, since its server may be a process of its own.
    if (endedInFlight(found)) await probe(found, clients.at(-1)!, CONTROL, options);
    return { evidence };
  } catch (error) {
    if (!(error instanceof Breakdown)) throw error;
    return { evidence, breakdown: error };
  } finally {
    await Promise.all(
      cleanUps.map(async (own) => {
        for (const cleanUp of own.toReversed()) await cleanUp();
      }),
    );
  }
}
