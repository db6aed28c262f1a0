// The gate's API and its types, as ES modules and as CommonJS: a session on an application in this process.
import assert from 'node:assert/strict';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { GitLabMcpModule } from 'nestjs-gitlab-mcp';
import { type AppFactory, assertConforms, type WaiverConfig } from 'nestjs-gitlab-mcp/gate';

const app: AppFactory = ({ GITLAB_URL }) => {
  @Module({ imports: [GitLabMcpModule.forRoot({ gitlabUrl: GITLAB_URL })] })
  class GatedModule {}
  return NestFactory.create(GatedModule, { logger: ['error'] });
};

// @ts-expect-error The types know the rules.
export const misspelt: WaiverConfig = { rule: 'alive', reason: 'None' };

async function main(): Promise<void> {
  const sessions = ['node_modules/nestjs-gitlab-mcp/conformance/sessions/wizard-issue.yaml'];
  const { text } = await assertConforms({ servers: { app: { app } }, sessions });
  assert.match(text, /Conforms: 2 passed/);
  console.log("replayed a session through the gate's API");
}

void main();
