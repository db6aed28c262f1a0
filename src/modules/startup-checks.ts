import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { ConfigError } from '../config/config.js';
import type { Config } from '../config/options.js';
import { CONFIG } from '../config/tokens.js';
import { Catalog } from '../core/action/catalog.js';
import { EXECUTE_TOOL, FIND_TOOL, namesOf, READ_TOOL, spellingsOf, VIEW_TOOLS } from '../core/action/names.js';
import { didYouMean, nearest } from '../core/common/text.js';
import { Log } from '../core/ports/log.js';

/** Checks the configuration against the catalog. It belongs in the outermost module, whose hooks Nest calls last. */
@Injectable()
export class StartupChecks implements OnApplicationBootstrap {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly catalog: Catalog,
    private readonly log: Log,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const { config } = this;
    for (const warning of warningsAbout(config)) this.log.write('warn', warning);
    if (config.excludeTools.length === 0 && !config.actions) return;

    const actions = await this.catalog.all();
    for (const { id, aliases = {} } of actions) {
      const alias = config.excludeTools.find((entry) => Object.hasOwn(aliases, entry));
      if (alias) throw new ConfigError(`--exclude-tools: ${alias} is one way to call ${id}. Exclude that instead.`);
    }
    const names = new Set(actions.flatMap((action) => namesOf(action, config)));
    const unknown = config.actions?.find((entry) => !names.has(entry));
    if (unknown) throw new ConfigError(`--actions: nothing is called "${unknown}".${didYouMean(unknown, names)}`);
    this.checkExclusions(
      new Set([
        ...names,
        ...[FIND_TOOL, READ_TOOL, EXECUTE_TOOL, ...Object.values(VIEW_TOOLS)].flatMap((tool) =>
          spellingsOf(tool, config),
        ),
      ]),
    );
  }

  /** A misspelt exclusion would leave its action on. A name like no other, perhaps from another server's list, only warns. */
  private checkExclusions(names: Set<string>): void {
    for (const entry of this.config.excludeTools.filter((name) => !names.has(name))) {
      const meant = nearest(entry, names, 2);
      if (meant || entry.includes('*')) {
        const advice = meant ? `Did you mean "${meant}"?` : 'List ids, tool names or domains, separated by commas.';
        throw new ConfigError(`--exclude-tools: nothing is called "${entry}". ${advice}`);
      }
      this.log.write('warn', '--exclude-tools names something that this server does not have', { entry });
    }
  }
}

function* warningsAbout({ transport, jsonResponse, stateless, redisUrl, skipTlsVerify }: Config): Generator<string> {
  if (transport === 'http' && jsonResponse) {
    const fate = stateless ? 'are dropped' : 'reach only clients that hold a GET stream open';
    yield `--json-response is set: progress notifications ${fate}`;
  }
  if (redisUrl && !stateless)
    yield "--stateless=false keeps each session in one process: send a client's requests to one replica";
  if (skipTlsVerify) yield "--skip-tls-verify is set: GitLab's certificate is not checked. Prefer --ca-file";
}
