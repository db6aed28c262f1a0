// Runs in the application's jest or vitest.
import { setTimeout as sleep } from 'node:timers/promises';
import { Test } from '@nestjs/testing';
import { GitLabMcpModule } from 'nestjs-gitlab-mcp';
import { assertConforms, GateFailure } from 'nestjs-gitlab-mcp/gate';
import { ReindexActions, SearchIndex } from './reindex';

it("judges the application's action in process", async () => {
  const imports = [GitLabMcpModule.forRoot({ gitlabUrl: false, credential: () => ({ id: 'anyone' }) })];
  const providers = [ReindexActions, { provide: SearchIndex, useValue: { add: () => sleep(250) } }];
  const app = (await Test.createTestingModule({ imports, providers }).compile()).createNestApplication();
  const judge = (count: number) =>
    assertConforms({
      servers: { app: { app } },
      tools: [{ name: 'reindex_documents', arguments: { collection: 'orders', count } }],
    });
  try {
    await judge(6);
    const tooQuick = judge(1);
    await expect(tooQuick).rejects.toBeInstanceOf(GateFailure);
    await expect(tooQuick).rejects.toThrow('Could not be judged');
  } finally {
    await app.close();
  }
}, 60_000);
