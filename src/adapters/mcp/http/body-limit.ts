import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { HttpException, Inject, Injectable } from '@nestjs/common';
import { type AbstractHttpAdapter, ApplicationConfig, HttpAdapterHost } from '@nestjs/core';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import { Budget } from '../load/budget.js';
import { checkValueCount, Rejection } from '../wire.js';
import { Exchange } from './exchange.js';
import { whenAdapterIsSet } from './framework.js';
import { readAhead, readBytes } from './read-body.js';

/** The token of the MCP route's paths, before any global prefix. */
export const PATHS = Symbol('GitLabMcpPaths');

interface Fastify {
  addHook(name: 'onRoute', hook: (route: { url: string; bodyLimit?: number; preParsing?: unknown }) => void): void;
}

interface FastifyReply {
  readonly raw: ServerResponse;
  headers(values: Record<string, string>): void;
}

/** Adapters whose parser leaves each body for the endpoint to read, as the executable's does. */
export const readsOwnBodies = new WeakSet<AbstractHttpAdapter>();

const segmentsOf = (path: string): string[] => path.split('/').filter(Boolean);

/**
 * Gives the MCP route, and no other, our limits on request bodies. An application's parser would stop at 100 KB on
 * Express and 1 MiB on Fastify, and would read any number of bodies at once.
 */
@Injectable()
export class BodyLimit {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    @Inject(PATHS) private readonly paths: string[],
    private readonly application: ApplicationConfig,
    private readonly budget: Budget,
    host: HttpAdapterHost,
  ) {
    whenAdapterIsSet(host, (adapter) => this.install(adapter));
  }

  private install(adapter: AbstractHttpAdapter): void {
    const limit = this.config.maxRequestBodyBytes;
    if (adapter.getType() === 'fastify') {
      return adapter.getInstance<Fastify>().addHook('onRoute', (route) => {
        if (!this.isOurs(route.url)) return;
        route.bodyLimit = limit;
        if (!readsOwnBodies.has(adapter))
          route.preParsing = [route.preParsing ?? [], this.readForFastify.bind(this)].flat();
      });
    }
    // Express's parsers pass over a request that has been read.
    adapter.use((request: IncomingMessage & { body?: unknown }, response: ServerResponse, next: () => void) => {
      if (request.method !== 'POST' || !this.isOurs(request.url ?? '')) return next();
      void readAhead(Exchange.of(response, this.budget), limit).then((body) => {
        request.body = body;
        next();
      });
    });
  }

  /** Hands Fastify's parser the body once it is whole and within our limits. */
  private async readForFastify(
    _request: unknown,
    reply: FastifyReply,
    payload: Readable & { receivedEncodedLength?: number },
  ): Promise<Readable> {
    const { method, headers } = reply.raw.req;
    if (method !== 'POST') {
      // Some clients name JSON in every request, and Fastify would refuse their DELETE for its empty body.
      if (!headers['transfer-encoding'] && !Number(headers['content-length'])) delete headers['content-type'];
      return payload;
    }
    try {
      const bytes = await readBytes(Exchange.of(reply.raw, this.budget), payload, this.config.maxRequestBodyBytes);
      checkValueCount(bytes.toString());
      const { receivedEncodedLength } = payload;
      return Object.assign(Readable.from([bytes], { objectMode: false }), { receivedEncodedLength });
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      reply.headers(error.extra.headers ?? {});
      throw new HttpException(error.message, error.status);
    }
  }

  /** Asks each time, since an application sets its prefix after its providers are made. */
  private isOurs(url: string): boolean {
    const given = segmentsOf(url.split('?')[0]!);
    const { exclude = [] } = this.application.getGlobalPrefixOptions();
    return this.paths.some((path) => {
      const own = segmentsOf(path);
      const isExcluded = exclude.some(({ pathRegex }) => pathRegex.test(`/${own.join('/')}`));
      const full = isExcluded ? own : [...segmentsOf(this.application.getGlobalPrefix()), ...own];
      return full.length === given.length && full.every((part, index) => part[0] === ':' || part === given[index]);
    });
  }
}
