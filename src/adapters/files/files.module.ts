import { Module } from '@nestjs/common';
import type { Config } from '../../config/options.js';
import { CONFIG } from '../../config/tokens.js';
import { Files } from '../../core/ports/files.js';
import { DiskFiles } from './disk-files.js';

@Module({
  providers: [{ provide: Files, inject: [CONFIG], useFactory: (config: Config) => new DiskFiles(config) }],
  exports: [Files],
})
export class FilesModule {}
