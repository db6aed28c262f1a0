import { type DynamicModule, Module } from '@nestjs/common';
import { StdioServer } from './stdio-server.js';

/** Serves a server on the process's stdin and stdout. */
@Module({ providers: [StdioServer] })
export class StdioModule {
  static register(server: DynamicModule): DynamicModule {
    return { module: StdioModule, imports: [server] };
  }
}
