import { Injectable } from '@nestjs/common';
import type { AbstractHttpAdapter } from '@nestjs/core';
import { HttpAdapterHost } from '@nestjs/core';
import { ConfigError } from '../../../config/config.js';
import { Authenticator, type OpenRoutes } from '../../auth/authenticator.js';
import { type FrameworkReply, type FrameworkRequest, takeOver, whenAdapterIsSet } from './framework.js';

type Middleware = (request: FrameworkRequest, reply: FrameworkReply, next: () => void) => void;

const taken = new WeakSet<AbstractHttpAdapter>();

/**
 * Mounts the authenticator's own routes, if it has any. Not a controller: clients look for them at the root and have no
 * token yet, and their bodies must be unread. So they come before the application's prefix, guards and parsers.
 */
@Injectable()
export class SignInRoutes {
  constructor({ routes }: Authenticator, host: HttpAdapterHost) {
    if (routes) whenAdapterIsSet(host, (adapter) => mount(routes, adapter));
  }
}

function mount(routes: OpenRoutes, adapter: AbstractHttpAdapter): void {
  if (taken.has(adapter))
    throw new ConfigError('Two mounts have authMode "oauth", and an application has room for one set of OAuth routes.');
  taken.add(adapter);
  const serve: Middleware = (request, reply, next) =>
    routes.has(request.url ?? '') ? routes.handle(...takeOver(request, reply)) : next();
  if (adapter.getType() !== 'fastify') adapter.use(serve);
  else adapter.getInstance<{ addHook(name: 'onRequest', hook: Middleware): void }>().addHook('onRequest', serve);
}
