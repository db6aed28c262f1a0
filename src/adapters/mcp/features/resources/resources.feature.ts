import {
  type ReadResourceResult,
  ResourceNotFoundError,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { hasStatus } from '../../../../core/common/errors.js';
import { HOUR_MS } from '../../../../core/common/time.js';
import type { Era } from '../../eras.js';
import type { Peer } from '../../peer.js';
import type { McpFeature, PeerOf } from '../feature.js';
import { refuseCursor } from '../protocol-errors.js';
import { answering } from '../reads.js';
import type { Resource } from './resource.js';
import { isTemplate, Resources } from './resources.js';

/** Programs written for jmrplens/gitlab-mcp-server look for it under this key. */
const SUBSCRIBABLE = { 'io.github.jmrplens/subscribable': true };

const STATIC_HINT = { ttlMs: HOUR_MS, cacheScope: 'public' };

/** `resources/list`, `resources/templates/list` and `resources/read`. */
@Injectable()
export class ResourcesFeature implements McpFeature {
  constructor(private readonly resources: Resources) {}

  register(server: Server, peerOf: PeerOf, era: Era): void {
    server.registerCapabilities({ resources: {} });
    server.setRequestHandler('resources/list', async ({ params }, context) => {
      refuseCursor(params, 'resources');
      const fixed = (await this.list(peerOf(context), context)).filter((resource) => !isTemplate(resource));
      return { resources: fixed.map((each) => ({ uri: each.uri, size: each.size, ...listingOf(each) })) };
    });
    server.setRequestHandler('resources/templates/list', async ({ params }, context) => {
      refuseCursor(params, 'resource templates');
      const templates = (await this.list(peerOf(context), context)).filter(isTemplate);
      return { resourceTemplates: templates.map((each) => ({ uriTemplate: each.uri, ...listingOf(each) })) };
    });
    server.setRequestHandler('resources/read', ({ params }, context) =>
      this.read(params.uri, peerOf(context), context, era),
    );
  }

  private async list(peer: Peer, context: ServerContext): Promise<Resource[]> {
    return (await this.resources.offered()).filter(visibleTo(peer, context));
  }

  private read(uri: string, peer: Peer, context: ServerContext, era: Era): Promise<ReadResourceResult> {
    return answering(context, peer, async (origin) => {
      const { resource, variables } = await this.resources.match(uri, visibleTo(peer, context));
      try {
        const { contents, _meta } = await resource.read(variables, origin);
        if (contents.length === 0) throw new ResourceNotFoundError(uri);
        return {
          contents: contents.map((part) => ({ mimeType: resource.mimeType, ...part, uri })),
          _meta,
          ...(era === 'modern' && resource.isStatic && STATIC_HINT),
        };
      } catch (error) {
        throw hasStatus(error, 404) ? new ResourceNotFoundError(uri, error.message) : error;
      }
    });
  }
}

export function visibleTo(peer: Peer, context: ServerContext): (resource: Resource) => boolean {
  return (resource) => resource.isFor?.(peer, context) ?? true;
}

function listingOf({ name, title, description, mimeType, subscribable }: Resource): { name: string } {
  const listing = { name, title, description, mimeType };
  return subscribable ? Object.assign(listing, { _meta: SUBSCRIBABLE }) : listing;
}
