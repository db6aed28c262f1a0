import { type DynamicModule, type InjectionToken, Module, type ModuleMetadata } from '@nestjs/common';
import { configOf, type GitLabMcpOptions, type HostExtensions } from './module-options.js';
import type { Config } from './options.js';
import { CONFIG, HOST_EXTENSIONS } from './tokens.js';

/** Gives every other module of one server its configuration. */
@Module({})
export class OptionsModule {
  /** For the executable, which has read its flags and variables. */
  static forConfig(config: Config): DynamicModule {
    return {
      module: OptionsModule,
      providers: [
        { provide: CONFIG, useValue: config },
        { provide: HOST_EXTENSIONS, useValue: {} },
      ],
      exports: [CONFIG, HOST_EXTENSIONS],
    };
  }

  /** For an application. One of `providers` gives its options under `token`. All of them are exported. */
  static forHost(token: InjectionToken, { imports = [], providers = [] }: ModuleMetadata): DynamicModule {
    return {
      module: OptionsModule,
      imports,
      providers: [
        ...providers,
        { provide: CONFIG, inject: [token], useFactory: (options: GitLabMcpOptions) => configOf(options) },
        { provide: HOST_EXTENSIONS, inject: [token], useFactory: extensionsOf },
      ],
      exports: [CONFIG, HOST_EXTENSIONS, ...providers],
    };
  }
}

function extensionsOf(options: GitLabMcpOptions): HostExtensions {
  return { credential: options.credential?.bind(options), hooks: options.hooks, metrics: options.metrics };
}
