import {
  ProtocolError,
  ProtocolErrorCode,
  type Result,
  type Server,
  type ServerContext,
  specTypeSchemas,
  type SubscriptionFilter,
} from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { Clock } from '../../../../core/ports/clock.js';
import { Drain } from '../../drain.js';
import { type Era, MODERN_REVISION } from '../../eras.js';
import { LISTEN, LISTEN_ALIAS } from '../../listen.js';
import type { Serving, Channel, Peer } from '../../peer.js';
import type { McpFeature, PeerOf } from '../feature.js';
import { Resources } from '../resources/resources.js';
import type { Subscriptions } from './subscriptions.js';

/** `resources/subscribe` and `resources/unsubscribe`, or from 2026-07-28 `subscriptions/listen`. */
@Injectable()
export class SubscriptionsFeature implements McpFeature {
  private subscriptions?: Promise<Subscriptions>;

  constructor(
    private readonly resources: Resources,
    private readonly clock: Clock,
    private readonly drain: Drain,
  ) {}

  register(server: Server, peerOf: PeerOf, era: Era, serving: Serving): void {
    if (era === 'modern' || serving !== 'stateless') server.registerCapabilities({ resources: { subscribe: true } });
    if (era === 'modern') this.serveListen(server, peerOf, serving);
    else this.serveSubscribe(server, peerOf);
  }

  private serveListen(server: Server, peerOf: PeerOf, serving: Serving): void {
    const listen = async (params: { notifications: SubscriptionFilter }, context: ServerContext): Promise<Result> => {
      const peer = peerOf(context);
      return (await this.load()).listen(params.notifications.resourceSubscriptions ?? [], peer, context);
    };
    const schemas = { params: specTypeSchemas.SubscriptionsListenRequestParams };
    server.setRequestHandler(serving === 'connection' ? LISTEN_ALIAS : LISTEN, schemas, listen);
  }

  private serveSubscribe(server: Server, peerOf: PeerOf): void {
    server.setRequestHandler('resources/subscribe', async ({ params }, context) => {
      const peer = peerOf(context);
      const channel = channelOf(peer);
      await (await this.load()).subscribe(params.uri, channel, peer, context);
      return {};
    });
    server.setRequestHandler('resources/unsubscribe', async ({ params }, context) => {
      const channel = channelOf(peerOf(context));
      (await this.subscriptions)?.unsubscribe(params.uri, channel);
      return {};
    });
  }

  private load(): Promise<Subscriptions> {
    return (this.subscriptions ??= import('./subscriptions.js').then(
      ({ Subscriptions }) => new Subscriptions(this.resources, this.clock, this.drain.closing),
    ));
  }
}

/** Some clients subscribe although the capability is off. */
function channelOf({ channel }: Peer): Channel {
  if (channel) return channel;
  const advice = `Use ${LISTEN} of protocol revision ${MODERN_REVISION}, or have the operator set --stateless=false.`;
  const message = `This server keeps no sessions, so nothing could carry a notification. ${advice}`;
  throw new ProtocolError(ProtocolErrorCode.InvalidRequest, message);
}
