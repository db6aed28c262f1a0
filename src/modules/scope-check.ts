import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { ConfigError } from '../config/config.js';
import { CONFIG } from '../config/tokens.js';
import { MODULES } from './server.module.js';

/**
 * Refuses request-scoped options and ports. Nest would make the whole server for each request, and never start the
 * part that adds the application's guards and hooks. So that this check does start, it injects nothing of the server.
 */
@Injectable()
export class ScopeCheck implements OnModuleInit {
  constructor(private readonly discovery: DiscoveryService) {}

  onModuleInit(): void {
    const scoped = this.discovery.getProviders().filter((wrapper) => !wrapper.isDependencyTreeStatic());
    if (scoped.some(({ token }) => token === CONFIG)) refuse('The options factory');
    // A scope spreads to the modules that follow, so the first is the cause.
    for (const module of MODULES) {
      const port = scoped.find(({ host, token }) => host?.metatype === module && host.exports.has(token));
      if (port) refuse(`The ${String(port.name)} port`);
    }
  }
}

function refuse(what: string): never {
  throw new ConfigError(
    `${what} of GitLabMcpModule is request-scoped, or injects something that is. Make it a singleton: credential, hooks and guards get each request.`,
  );
}
