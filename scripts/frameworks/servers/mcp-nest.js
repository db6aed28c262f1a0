// Decorators are applied by hand, so that this needs no compiler.
import 'reflect-metadata';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Ctx, Payload } from '@nestjs/microservices';
import { McpController, McpStrategy, StdioTransport, StreamableHttpTransport, Tool } from '@rekog/mcp-nest';
import { z } from 'zod';
import { flags, reporter, where, work } from './work.js';

class Tools {
  work(_, ctx) {
    if (!flags.includes('related')) return work((frame) => ctx.reportProgress(frame));
    const { mcpReq } = ctx.getArgByIndex(4);
    return work(reporter(mcpReq._meta?.progressToken, mcpReq.notify), mcpReq.signal);
  }
}
Payload()(Tools.prototype, 'work', 0);
Ctx()(Tools.prototype, 'work', 1);
const tool = Tool({ name: 'work', description: 'Works', parameters: z.object({}) });
tool(Tools.prototype, 'work', Object.getOwnPropertyDescriptor(Tools.prototype, 'work'));
McpController()(Tools);

class AppModule {}
Module({ controllers: [Tools] })(AppModule);

const transport =
  where === 'stdio' ? new StdioTransport() : new StreamableHttpTransport({ statefulMode: flags.includes('stateful') });
const strategy = new McpStrategy({ name: 'stock', version: '1.0.0', transports: [transport] });
if (where === 'stdio') await (await NestFactory.createMicroservice(AppModule, { strategy, logger: false })).listen();
else {
  const app = await NestFactory.create(AppModule, { logger: false });
  strategy.setHttpAdapter(app.getHttpAdapter());
  app.connectMicroservice({ strategy });
  await app.startAllMicroservices();
  await app.listen(where, '127.0.0.1');
}
