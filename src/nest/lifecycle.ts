import { setImmediate, setTimeout } from 'node:timers/promises';
import { type BeforeApplicationShutdown, Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { HttpEndpoint } from '../adapters/mcp/http/http-endpoint.js';
import { EXECUTE_TOOL, FIND_TOOL } from '../search/search-results.js';
import { ConfigError } from '../config/config.js';
import type { Config } from '../config/options.js';
import { Catalog } from '../core/action/catalog.js';
import { namesOf } from '../core/policy/policy.js';
import { Log } from '../core/ports/log.js';
import { Runner } from '../core/call/runner.js';
import { nearest } from '../core/common/text.js';
import { ProvidedActions } from './provided-actions.js';
import { CONFIG } from './tokens.js';

/** What happens once at start, and once at shutdown. */
@Injectable()
export class Lifecycle implements OnApplicationBootstrap, BeforeApplicationShutdown {
  draining = false;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    @Inject(Catalog) private readonly catalog: Catalog,
    @Inject(ProvidedActions) private readonly provided: ProvidedActions,
    @Inject(Runner) private readonly runner: Runner,
    @Inject(HttpEndpoint) private readonly endpoint: HttpEndpoint,
    @Inject(Log) private readonly log: Log,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    await this.provided.addToCatalog();
    for (const warning of warningsAbout(this.config)) this.log.write('warn', warning);
    if (this.config.excludeTools.length > 0) await this.checkExclusions();
  }

  /** Runs while the listener is still open, so that results reach their callers. */
  async beforeApplicationShutdown(): Promise<void> {
    this.draining = true;
    if (this.config.transport === 'http') this.log.write('info', 'draining');
    if (this.config.drainDelay > 0) await setTimeout(this.config.drainDelay);
    await this.runner.drain(this.config.shutdownGrace);
    // The last results are still on their way through the SDK.
    await setImmediate();
    await this.endpoint.close();
  }

  /** A misspelt exclusion would leave its action on. A name that resembles none is of an action that we lack. */
  private async checkExclusions(): Promise<void> {
    const names = new Set([FIND_TOOL, EXECUTE_TOOL, ...(await this.catalog.all()).flatMap(namesOf)]);
    for (const entry of this.config.excludeTools.filter((name) => !names.has(name))) {
      const meant = nearest(entry, names, 2);
      if (meant || entry.includes('*') || /\s/.test(entry)) {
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
