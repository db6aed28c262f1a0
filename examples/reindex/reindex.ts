import { Injectable, Module } from '@nestjs/common';
import { IsInt, IsPositive, IsString } from 'class-validator';
import { type Call, Describe, GitLabMcpModule, McpAction } from 'nestjs-gitlab-mcp';

class ReindexInput {
  @Describe('The collection to index')
  @IsString()
  collection!: string;

  @Describe('How many documents it holds')
  @IsInt()
  @IsPositive()
  count!: number;
}

/** Stands for the application's own service. */
@Injectable()
export class SearchIndex {
  readonly documents = new Set<string>();

  add(collection: string, position: number): Promise<void> {
    this.documents.add(`${collection}/${position}`);
    return Promise.resolve();
  }
}

@Injectable()
export class ReindexActions {
  constructor(private readonly index: SearchIndex) {}

  @McpAction({
    id: 'documents.reindex',
    tool: 'reindex_documents',
    standalone: true,
    kind: 'write',
    description: 'Rebuild the search index for a collection. Long-running.',
    input: ReindexInput,
    render: ({ indexed, collection }) => `Reindexed ${indexed as number} documents in ${collection as string}.`,
  })
  async reindex({ collection, count }: ReindexInput, call: Call): Promise<object> {
    for (let done = 1; done <= count; done++) {
      call.signal.throwIfAborted();
      await this.index.add(collection, done);
      call.progress.report({ progress: done, total: count, message: `Indexed ${done}/${count} in ${collection}` });
    }
    return { collection, indexed: count };
  }
}

@Module({
  imports: [GitLabMcpModule.forRoot({ gitlabUrl: process.env.GITLAB_URL ?? 'https://gitlab.com' })],
  providers: [SearchIndex, ReindexActions],
})
export class ReindexModule {}
