import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService, MetadataScanner } from '@nestjs/core';
import { defineAction } from '../core/action.js';
import type { Call } from '../core/call.js';
import { Catalog } from '../core/catalog.js';
import { MCP_ACTION, type McpActionOptions } from './mcp-action.decorator.js';

type Provider = Record<string, (input: object, call: Call) => Promise<object>>;

/** Adds the application's `@McpAction` methods to the catalog. */
@Injectable()
export class ProvidedActions implements OnModuleInit {
  constructor(
    @Inject(DiscoveryService) private readonly discovery: DiscoveryService,
    @Inject(MetadataScanner) private readonly scanner: MetadataScanner,
    @Inject(Catalog) private readonly catalog: Catalog,
  ) {}

  onModuleInit(): void {
    for (const { instance } of this.discovery.getProviders()) {
      if (typeof instance !== 'object' || instance === null) continue;
      const provider = instance as Provider;
      for (const name of this.scanner.getAllMethodNames(Object.getPrototypeOf(provider) as object)) {
        const options = Reflect.getMetadata(MCP_ACTION, provider[name]!) as McpActionOptions | undefined;
        if (options) this.catalog.add(defineAction({ ...options, run: (input, call) => provider[name]!(input, call) }));
      }
    }
  }
}
