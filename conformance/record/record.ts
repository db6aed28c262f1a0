import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { dirname } from 'node:path';
import { startProxy, type Tap, underBaseUrl } from '../server/proxy.js';
import { redactorFor } from '../server/secrets.js';
import { directToLoopback, type Server, type Upstream, type Variables } from '../server/server.js';
import { McpTape } from './mcp-tape.js';
import { Relay } from './relay.js';
import { AddedTokens } from './tokens.js';
import { UpstreamTape } from './upstream-tape.js';
import { type Recording, sessionOf, toYaml } from './write-session.js';

export interface RecordOptions {
  out: string;
  force: boolean;
  server: Server;
  port: number;
  /** The GitLab to record too. */
  gitlab?: URL;
  addToken: boolean;
  loose: boolean;
}

/** On stdio, stdout belongs to the client. */
const say = (text: string): boolean => process.stderr.write(`mcp-progress-gate: ${text}\n`);

const ADDED = 'The client sent no progress token, so the recorder added one.';
const NO_FRAMES = 'No progress frame was recorded, so this session tests no progress.';

/** Runs until the client leaves (stdio) or until it is interrupted (HTTP). The file is written after every call. */
export async function record(options: RecordOptions): Promise<number> {
  const { out, server } = options;
  const { target, headers } = server;
  if (existsSync(out) && !options.force) throw new Error(`${out} exists; choose another name, or pass --force`);
  mkdirSync(dirname(out), { recursive: true });
  accessSync(dirname(out), constants.W_OK);
  const redactor = redactorFor([server]);
  const learning = (tap: (request: IncomingMessage) => Tap) => (request: IncomingMessage) => {
    redactor.learn(request.headers);
    return tap(request);
  };

  let saved = false;
  const tokens = options.addToken ? new AddedTokens(() => say(ADDED)) : undefined;
  const recording: Recording = { mcp: new McpTape(save), upstreams: {}, loose: options.loose };
  const hasFrames = (): boolean => recording.mcp.calls.some(({ call }) => call.frames.length > 0);
  function save(): void {
    const session = sessionOf(recording, redactor);
    if (!session) return;
    const remarks = [tokens?.any ? ADDED : [], hasFrames() ? [] : NO_FRAMES].flat();
    writeFileSync(out, out.endsWith('.json') ? `${JSON.stringify(session, null, 2)}\n` : toYaml(session, remarks));
    saved = true;
  }
  process.once('exit', () => {
    if (saved && !hasFrames()) say(NO_FRAMES);
    say(saved ? `wrote ${out}` : 'no tool call was completed, so no session was written');
  });

  const env: Variables = {};
  async function tapeOf({ variable, url, port }: Upstream & { url: URL }, isGitLab = false): Promise<UpstreamTape> {
    const tape = new UpstreamTape(isGitLab ? undefined : variable, save);
    const { origin } = await startProxy({
      port,
      destination: underBaseUrl(url),
      tap: learning((each) => tape.tap(each)),
    });
    Object.assign(env, directToLoopback(), { [variable]: origin });
    if ('url' in target) say(`the server's ${variable} must be ${origin}`);
    return tape;
  }
  if (options.gitlab) {
    const url = new URL(options.gitlab.href.replace(/\/api\/v4\/?$/, ''));
    recording.gitlab = await tapeOf({ variable: 'GITLAB_URL', url, port: server.gitlabPort }, true);
  }
  for (const { url, ...rest } of server.upstreams) {
    if (url) recording.upstreams[rest.variable] = await tapeOf({ ...rest, url });
  }

  const relay = new Relay(recording.mcp, tokens);
  if ('url' in target) {
    const tap = learning((request) => relay.http(request));
    const { origin } = await startProxy({ port: options.port, headers, destination: () => target.url, tap });
    say(`listening; point the client at ${origin}/mcp and press Ctrl+C when done`);
    return new Promise(() => undefined);
  }
  const ended = 'argv' in target ? await relay.stdio({ ...target, env }) : undefined;
  if (ended) say(ended);
  return ended ? 2 : 0;
}
