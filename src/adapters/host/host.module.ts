import { type DynamicModule, Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { ActionGuards } from './action-guards.js';
import { Enhancers } from './enhancers.js';
import { HandlerPipeline } from './handler-pipeline.js';
import { HostActions } from './host-actions.js';
import { HostContent } from './host-content.js';

/** Joins a server to the application that has mounted it. */
@Module({ imports: [DiscoveryModule], providers: [HostActions, HostContent, ActionGuards, HandlerPipeline, Enhancers] })
export class HostModule {
  static register(server: DynamicModule): DynamicModule {
    return { module: HostModule, imports: [server] };
  }
}
