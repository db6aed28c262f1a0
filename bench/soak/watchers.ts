// Things to subscribe to, and clients that do.
import { textAt } from '../../src/core/common/json.js';
import { times } from '../inputs.js';
import { Client, type Era } from './client.js';
import { withShortKeepAlive } from './leftovers.js';
import { inLanes } from './run.js';
import type { Rig } from './server.js';
import type { HttpWire, Message, Sent } from './wire.js';

interface Pipeline {
  readonly token: string;
  version: number;
  isGone?: boolean;
  reads: number;
}

/** Running pipelines, each of which only one caller may read. */
export class Pipelines {
  readonly problems: string[] = [];
  private readonly byId = new Map<number, Pipeline>();

  constructor({ gitlab }: Rig) {
    gitlab.on('GET', '/projects/1/pipelines/:id', ({ path, headers }) => {
      gitlab.requests.length = 0;
      const id = Number(path.split('/').at(-1));
      const pipeline = this.at(id);
      pipeline.reads++;
      if (headers.authorization !== `Bearer ${pipeline.token}`) this.problems.push(`#${id} was read as another caller`);
      const json = { id, status: 'running', ref: `version-${pipeline.version}`, duration: pipeline.reads };
      return withShortKeepAlive(pipeline.isGone ? { status: 404, json: { message: '404 Not found' } } : { json });
    });
  }

  add(token: string, count: number): number[] {
    return times(count, () => this.byId.set(this.byId.size + 1, { token, version: 0, reads: 0 }).size);
  }

  at(id: number): Pipeline {
    return this.byId.get(id)!;
  }
}

const uriOf = (id: number): string => `gitlab://project/1/pipeline/${id}`;

/** One client's subscriptions, in the way of its era. */
export class Watcher {
  /** The URI of each notification. */
  readonly told: string[] = [];
  private stream!: Sent;

  constructor(
    private readonly client: Client,
    private readonly wire: HttpWire,
    readonly ids: number[],
  ) {}

  /** Gives the refusal, if there is one. */
  async subscribe(): Promise<Message['error']> {
    const uris = this.ids.map(uriOf);
    const refusal = await new Promise<Message['error']>((opened) => {
      const onMessage = ({ method, params }: Message): void => {
        if (method === 'notifications/resources/updated') this.told.push(textAt(params, 'uri') ?? '');
        else opened(undefined);
      };
      this.stream = this.isModern
        ? this.client.request('subscriptions/listen', { notifications: { resourceSubscriptions: uris } }, { onMessage })
        : this.wire.exchange('GET', this.client.headers, { onMessage, onHead: () => opened(undefined) });
      void this.stream.response.then((response) => opened(response?.error));
    });
    return this.isModern || refusal ? refusal : this.requestEach('resources/subscribe');
  }

  async leave(): Promise<void> {
    if (!this.isModern) await this.requestEach('resources/unsubscribe');
    this.vanish();
  }

  async endSession(): Promise<void> {
    if (!this.isModern) await this.wire.exchange('DELETE', this.client.headers).response;
    this.vanish();
  }

  vanish(): void {
    this.stream.disconnect();
  }

  /** Each of `ids` once, and nothing else. */
  wasToldOf(ids: number[]): boolean {
    return this.told.toSorted().join() === ids.map(uriOf).sort().join();
  }

  private get isModern(): boolean {
    return this.client.era === '2026-07-28';
  }

  private async requestEach(method: string): Promise<Message['error']> {
    let refusal: Message['error'];
    await inLanes(this.ids.length, 10, async (at) => {
      const response = await this.client.request(method, { uri: uriOf(this.ids[at]!) }).response;
      refusal ??= response?.error;
    });
    return refusal;
  }
}

export async function watcherOf(wire: HttpWire, token: string, era: Era, ids: number[]): Promise<Watcher> {
  return new Watcher(await Client.connect(wire, token, era), wire, ids);
}
