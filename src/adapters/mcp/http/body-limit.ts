import type { IncomingMessage, ServerResponse } from 'node:http';
import { Inject, Injectable } from '@nestjs/common';
import { type AbstractHttpAdapter, ApplicationConfig, HttpAdapterHost } from '@nestjs/core';
import { readAhead } from './read-post.js';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';

/** The token of the MCP route's paths, before any global prefix. */
export const PATHS = Symbol('GitLabMcpPaths');

interface Fastify {
  addHook(name: 'onRoute', hook: (route: { url: string; bodyLimit?: number }) => void): void;
}

const segmentsOf = (path: string): string[] => path.split('/').filter(Boolean);

/** Gives the MCP route, and no other, our limit on request bodies: Express stops at 100 KB, and Fastify at 1 MiB. */
@Injectable()
export class BodyLimit {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    @Inject(PATHS) private readonly paths: string[],
    private readonly application: ApplicationConfig,
    host: HttpAdapterHost,
  ) {
    // By the first lifecycle hook, Nest has registered its parsers and routes. A testing module gets its adapter late.
    if (host.httpAdapter) this.install(host.httpAdapter);
    else host.init$?.subscribe(() => host.httpAdapter && this.install(host.httpAdapter));
  }

  private install(adapter: AbstractHttpAdapter): void {
    const limit = this.config.maxRequestBodyBytes;
    if (adapter.getType() === 'fastify') {
      return adapter.getInstance<Fastify>().addHook('onRoute', (route) => {
        if (this.isOurs(route.url)) route.bodyLimit = limit;
      });
    }
    // Express's parsers pass over a request that has been read.
    adapter.use((request: IncomingMessage & { body?: unknown }, _response: ServerResponse, next: () => void) => {
      if (request.method !== 'POST' || !this.isOurs(request.url ?? '')) return next();
      void readAhead(request, limit).then((body) => {
        request.body = body;
        next();
      });
    });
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
