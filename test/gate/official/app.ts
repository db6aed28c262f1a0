// An application on our module, with the fixtures that the official conformance suite asks for. It prints its MCP URL.
import { Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { IsInt, IsOptional, IsString } from 'class-validator';
import {
  ActionError,
  type Attachment,
  type Call,
  GitLabMcpModule,
  McpAction,
  McpPrompt,
  McpResource,
  type PromptMessage,
} from '../../../src/index.js';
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

class Job {
  @IsOptional()
  @IsString()
  name?: string;

  @IsOptional()
  @IsString()
  label?: string;

  @IsOptional()
  @IsInt()
  seconds?: number;
}

const question = (call: Call, key: string, field: string, type = 'string') =>
  call.dialogue.ask(key, { message: `Give ${field}`, fields: { [field]: { type, required: true } } as any });

/** Whether it is too early for a task's result. */
function isWorking(call: Call, seconds: number) {
  const isEarly = Date.now() < (call.waitingSince ?? Date.now()) + seconds * 1000;
  if (isEarly) call.leaveUnfinished('Working');
  return isEarly;
}

/** For 2026-07-28: questions in rounds, and tasks. */
@Injectable()
class ModernTools {
  @Tool('input_required_result_elicitation')
  name(_: object, call: Call) {
    return question(call, 'user_name', 'name');
  }

  @Tool('streaming_elicitation')
  streaming(_: object, call: Call) {
    call.progress.report({ progress: 1 });
    return question(call, 'user_name', 'name');
  }

  @Tool('input_required_result_request_state')
  async state(_: object, call: Call) {
    return { answer: await question(call, 'confirm', 'ok', 'boolean'), state: 'state-ok' };
  }

  @Tool('input_required_result_tampered_state')
  tampered(_: object, call: Call) {
    return question(call, 'confirm', 'ok', 'boolean');
  }

  @Tool('input_required_result_multi_round')
  async rounds(_: object, call: Call) {
    return { name: await question(call, 'step1', 'name'), color: await question(call, 'step2', 'color') };
  }

  @Tool('logging_tool')
  logging() {
    return {};
  }

  @Tool('greet', { tool: 'greet', input: Job, render: ({ name }: Job) => `Hello, ${name}!` })
  greet({ name }: Job) {
    return { name };
  }

  @Tool('slow_compute', { tool: 'slow_compute', input: Job })
  slow({ seconds = 0 }: Job, call: Call) {
    return { done: !isWorking(call, seconds) };
  }

  @Tool('failing_job', { tool: 'failing_job' })
  failing(_: object, call: Call) {
    if (isWorking(call, 1)) return {};
    throw new ActionError('failed', 'This job always fails.');
  }
}

class TwoArguments {
  @IsString()
  arg1!: string;

  @IsString()
  arg2!: string;
}

class Embedding {
  @IsString()
  resourceUri!: string;
}

const Resource = (uri: string, name: string, mimeType?: string) =>
  McpResource({ uri: `test://${uri}`, name, description: name, mimeType });
const Command = (name: string, input?: new () => object) =>
  McpPrompt({ name: `test_${name}`, description: name, input });
const about = (content: Attachment): PromptMessage[] => [
  { role: 'user', content },
  { role: 'user', content: { type: 'text', text: 'Describe it.' } },
];

@Injectable()
class Content {
  @Resource('static-text', 'text', 'text/plain')
  text() {
    return 'Some text';
  }

  @McpResource({ uri: 'test://watched-resource', name: 'watched', description: 'watched', subscribable: true })
  watched() {
    return 'The same as before';
  }

  @Resource('static-binary', 'binary', 'image/png')
  binary() {
    return Buffer.from(PIXEL, 'base64');
  }

  @Resource('template/{id}/data', 'template')
  template({ id }: { id: string }) {
    return { id };
  }

  @Command('simple_prompt')
  simple() {
    return 'Say hello.';
  }

  @Command('prompt_with_arguments', TwoArguments)
  withArguments({ arg1, arg2 }: TwoArguments) {
    return `Compare ${arg1} with ${arg2}.`;
  }

  @Command('prompt_with_embedded_resource', Embedding)
  withResource({ resourceUri }: Embedding) {
    return about({ type: 'resource', resource: { uri: resourceUri, mimeType: 'text/plain', text: 'A' } });
  }

  @Command('input_required_result_prompt')
  async asking(_: object, call: Call) {
    return `Consider ${JSON.stringify(await question(call, 'user_context', 'context'))}.`;
  }

  @Command('prompt_with_image')
  withImage() {
    return about(image);
  }
}

const gitlab = await startStandIn();
// The suite sends no credentials, so the application supplies them.
const mcp = GitLabMcpModule.forRoot({
  gitlabUrl: gitlab.url,
  stateless: process.argv[2] !== 'sessions',
  credential: () => ({ id: 'suite', token: gitlab.token }),
});

@Module({ imports: [mcp], providers: [Tools, ModernTools, Content] })
class App {}

const app = await NestFactory.create(App, new FastifyAdapter(), { logger: ['error'] });
await app.listen(0, '127.0.0.1');
console.log(`${await app.getUrl()}/mcp`);
