// An application on our module, with the tools that the official conformance suite asks for. It prints its MCP URL.
import { Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { IsString } from 'class-validator';
import { ActionError, type Attachment, type Call, GitLabMcpModule, McpAction } from '../../../src/index.js';
import { startStandIn } from '../../../src/stand-in/index.js';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
const SILENCE = 'UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=';
const image: Attachment = { type: 'image', mimeType: 'image/png', data: PIXEL };
const audio: Attachment = { type: 'audio', mimeType: 'audio/wav', data: SILENCE };
const document: Attachment = { type: 'resource', resource: { uri: 'test://a', mimeType: 'text/plain', text: 'A' } };

const Tool = (name: string, options = {}) =>
  McpAction({
    id: `test.${name}`,
    tool: `test_${name}`,
    standalone: true,
    kind: 'read',
    description: name,
    ...options,
  });

class Prompt {
  @IsString()
  message!: string;
}

const ask = async (call: Call, message: string, fields: any) => ({
  ...(await call.dialogue.ask('form', { message, fields })),
});

@Injectable()
class Tools {
  @Tool('simple_text')
  simpleText() {
    return { said: 'Hello' };
  }

  @Tool('image_content', { attach: () => [image] })
  image() {
    return {};
  }

  @Tool('audio_content', { attach: () => [audio] })
  audio() {
    return {};
  }

  @Tool('embedded_resource', { attach: () => [document] })
  embeddedResource() {
    return {};
  }

  @Tool('multiple_content_types', { attach: () => [image, document] })
  mixed() {
    return {};
  }

  @Tool('error_handling')
  error() {
    throw new ActionError('failed', 'This tool always fails.');
  }

  @Tool('tool_with_progress')
  async progress(_: object, call: Call) {
    for (const progress of [0, 50, 100]) {
      call.progress.report({ progress, total: 100 });
      await call.pause(50);
    }
    return { done: true };
  }

  @Tool('elicitation', { input: Prompt })
  elicitation({ message }: Prompt, call: Call) {
    const field = { type: 'string', required: true };
    return ask(call, message, { username: field, email: field });
  }

  @Tool('elicitation_sep1034_defaults')
  defaults(_: object, call: Call) {
    return ask(call, 'Check these values', {
      name: { type: 'string', default: 'John Doe' },
      age: { type: 'integer', default: 30 },
      score: { type: 'number', default: 95.5 },
      status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
      verified: { type: 'boolean', default: true },
    });
  }

  @Tool('elicitation_sep1330_enums')
  enums(_: object, call: Call) {
    const three = (stem: string) => [1, 2, 3].map((n) => `${stem}${n}`);
    const titled = three('value').map((value) => ({ const: value, title: value.toUpperCase() }));
    return ask(call, 'Choose', {
      untitledSingle: { type: 'string', enum: three('option') },
      titledSingle: { type: 'string', oneOf: titled },
      legacyEnum: { type: 'string', enum: three('opt'), enumNames: three('Option ') },
      untitledMulti: { type: 'array', items: { type: 'string', enum: three('option') } },
      titledMulti: { type: 'array', items: { anyOf: titled } },
    });
  }
}

const gitlab = await startStandIn();
// The suite sends no credentials, so the application supplies them.
const mcp = GitLabMcpModule.forRoot({
  gitlabUrl: gitlab.url,
  credential: () => ({ id: 'suite', token: gitlab.token }),
});

@Module({ imports: [mcp], providers: [Tools] })
class App {}

const app = await NestFactory.create(App, new FastifyAdapter(), { logger: ['error'] });
await app.listen(0, '127.0.0.1');
console.log(`${await app.getUrl()}/mcp`);
