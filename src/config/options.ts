import type { Settings } from '../core/common/settings.js';
import { LOG_LEVELS } from '../core/ports/log.js';
import { extraHeaders } from './extra-headers.js';
import * as value from './values.js';

export interface Option<Value> {
  readonly kind: value.ValueKind<Value>;
  readonly help: string;
  /** As a user would type it. */
  readonly default?: string;
  /** The default on stdio, where that differs. */
  readonly stdioDefault?: string;
  /** By default `GITLAB_MCP_` and the flag's name in upper snake case. */
  readonly variable?: string;
  /** Has no flag, since other users can read a command line, and its value is never repeated in a message. */
  readonly secret?: boolean;
}

/** Every setting, once. The flags, the variables, `--help`, the module's options and the reference derive from it. */
export const OPTIONS = {
  gitlabUrl: {
    kind: value.instanceUrl,
    default: 'https://gitlab.com',
    variable: 'GITLAB_URL',
    help: 'The GitLab instance, with its sub-path if any. Required over HTTP',
  },
  token: {
    kind: value.matching(/^[!-~]+$/, 'a token alone, with no spaces'),
    variable: 'GITLAB_TOKEN',
    secret: true,
    help: 'The GitLab token, on stdio. Over HTTP each caller sends its own',
  },
  tokenCommand: {
    kind: value.command,
    help: 'On stdio, a program that prints the token, such as glab auth credential-helper',
  },
  loginClientUid: {
    kind: value.matching(/^[\w-]+$/, 'the Application ID of one GitLab application'),
    help: 'For login: the Application ID of a GitLab application that is not confidential',
  },
  demo: { kind: value.boolean, default: 'false', help: 'Run on a built-in stand-in GitLab; needs no account' },
  envFile: { kind: value.text, help: 'A file of variables, read before ~/.gitlab-mcp-server.env' },
  defaultProject: { kind: value.text, help: 'The project for calls that name none' },
  caFile: { kind: value.text, help: "A PEM file with the certificate authority that signed GitLab's certificate" },
  skipTlsVerify: { kind: value.boolean, default: 'false', help: "Do not check GitLab's certificate" },
  clientCertFile: { kind: value.text, help: 'A PEM file with the client certificate to show to GitLab' },
  clientKeyFile: {
    kind: value.text,
    help: "A PEM file with its private key, unless the certificate's file holds that",
  },
  clientKeyPassphrase: { kind: value.verbatim, secret: true, help: 'The passphrase of that key' },
  extraHeaders: {
    kind: extraHeaders,
    secret: true,
    help: 'Headers for a gateway in front of GitLab: one "Name: value" a line, or a JSON object',
  },
  tokenHeader: {
    kind: value.oneOf('authorization', 'private-token'),
    default: 'authorization',
    help: 'The header that takes the token to GitLab: authorization or private-token',
  },
  logLevel: {
    kind: value.oneOf(...LOG_LEVELS),
    default: 'info',
    help: 'debug, info, warn or error. Audit lines are written at every level',
  },
  metricsAddr: {
    kind: value.address,
    help: 'Where to serve Prometheus metrics at /metrics, such as 127.0.0.1:9464. Unset, none are kept',
  },

  toolSurface: {
    kind: value.oneOf('dynamic', 'meta', 'individual'),
    default: 'dynamic',
    help: 'dynamic (find and execute), meta (a tool for each domain) or individual (a tool for each action)',
  },
  capabilitySurface: {
    kind: value.oneOf('full', 'minimal'),
    default: 'full',
    help: 'full, or minimal: of the built-in resources and prompts, only the manifest of actions',
  },
  toolPrefix: {
    kind: value.matching(/^[A-Za-z]\w{0,15}$/, 'a letter and up to 15 more letters, digits or underscores'),
    default: 'gitlab',
    help: 'What the names of tools start with',
  },
  serverName: { kind: value.text, default: 'nestjs-gitlab-mcp', help: 'The name that clients are told' },
  instructions: { kind: value.text, help: 'What clients are told about using the server, for their model' },
  actions: {
    kind: value.list,
    help: 'Offer only these action ids, tool names or domains, separated by commas. Unset, all are offered',
  },
  tier: {
    kind: value.tier,
    help: "GitLab's tier: free, premium or ultimate. What needs a higher one is hidden. Unset, all is offered",
  },
  readOnly: { kind: value.boolean, default: 'false', help: 'Offer only actions that read' },
  ignoreScopes: { kind: value.boolean, default: 'false', help: "Offer every action, whatever the token's scopes" },
  safeMode: { kind: value.boolean, default: 'false', help: 'Answer each write with a preview, and send nothing' },
  excludeTools: {
    kind: value.toolNames,
    default: '',
    help: 'Action ids, tool names or domains to turn off, separated by commas',
  },
  allowedProjects: {
    kind: value.fullPaths,
    default: '',
    help: 'Reach only these projects and groups, with all below them: full paths, separated by commas',
  },
  yoloMode: { kind: value.boolean, default: 'false', help: 'Run destructive actions without confirmation' },
  issueCredentials: {
    kind: value.boolean,
    default: 'false',
    help: 'Let callers who hold no GitLab token of their own make tokens, keys and runners',
  },
  actionTimeout: { kind: value.aboveZero(value.duration), default: '65m', help: 'The longest that any call runs' },
  waitTimeout: {
    kind: value.aboveZero(value.duration),
    default: '50s',
    help: 'How long a wait lasts when the caller gives no timeout_seconds, and a diagnosis at most',
  },
  signingKey: {
    kind: value.matching(/^.{32,}$/, 'at least 32 characters long'),
    secret: true,
    help: 'Signs the state that clients carry between rounds. Unset, a random key is used',
  },

  rateLimitRps: {
    kind: value.decimal,
    default: '100',
    stdioDefault: '0',
    help: 'Calls a second for each credential. 0, the default on stdio, turns the limit off',
  },
  rateLimitBurst: {
    kind: value.aboveZero(value.count),
    default: '1000',
    help: 'Calls that a credential may start at once before the rate applies',
  },
  maxRunningCalls: {
    kind: value.count,
    default: '1000',
    stdioDefault: '0',
    help: 'Calls that one credential may have running. 0, the default on stdio, turns the limit off',
  },
  maxInFlightBytes: {
    kind: value.aboveZero(value.size),
    help: "The memory that requests may take together until their replies are read. Unset, half of Node's heap, up to 1GB",
  },

  uploadMaxFileSize: { kind: value.aboveZero(value.size), default: '2GB', help: 'The largest file to upload' },
  allowedUploadDirs: { kind: value.folders, default: '', help: 'More folders to upload from, separated like PATH' },
  allowedDownloadDirs: { kind: value.folders, default: '', help: 'More folders to download to, separated like PATH' },
  allowedImportDirs: {
    kind: value.folders,
    default: '',
    help: 'More folders to import project archives from, separated like PATH',
  },

  transport: { kind: value.oneOf('stdio', 'http'), default: 'stdio', help: 'stdio or http' },
  http: { kind: value.boolean, default: 'false', help: 'Short for --transport=http' },
  stdioMaxLineBytes: { kind: value.aboveZero(value.size), default: '4MB', help: 'The largest message on stdio' },
  httpAddr: { kind: value.address, default: '127.0.0.1:8080', help: 'Where HTTP listens' },
  stateless: {
    kind: value.boolean,
    default: 'true',
    help: 'Keep no MCP sessions, so that any replica can serve any request',
  },
  jsonResponse: {
    kind: value.boolean,
    default: 'false',
    help: 'Answer with JSON in place of SSE. Progress is then dropped, or sent on the GET stream',
  },
  publicUrl: {
    kind: value.webUrl,
    help: 'The URL at which clients reach the MCP endpoint. Its host is accepted in Host and Origin',
  },
  authMode: {
    kind: value.oneOf('legacy', 'oauth'),
    default: 'legacy',
    help: 'legacy (each caller sends any GitLab token) or oauth (callers sign in with GitLab)',
  },
  oauthClientUid: {
    kind: value.matching(/^[\w-]+$/, 'the Application ID of one GitLab application'),
    help: "For oauth: the Application ID of this server's GitLab application",
  },
  oauthClientSecret: {
    kind: value.matching(/^[!-~]+$/, 'a secret alone, with no spaces'),
    secret: true,
    help: "For oauth: that application's secret",
  },
  oauthEncryptionKey: {
    kind: value.matching(/^.{32,}$/, 'at least 32 characters long'),
    secret: true,
    help: 'For oauth: encrypts the stored sign-ins. Required with Redis',
  },
  oauthMetadataDocuments: {
    kind: value.boolean,
    default: 'true',
    help: "For oauth: fetch clients' metadata documents. Turn it off where the server cannot reach the internet",
  },
  allowedHosts: { kind: value.list, default: '', help: 'More host names to accept in Host, separated by commas' },
  trustedOrigins: {
    kind: value.webUrls,
    default: '',
    help: 'Origins of web pages that may call the server, separated by commas',
  },
  maxRequestBodyBytes: { kind: value.aboveZero(value.size), default: '4MB', help: 'The largest HTTP request' },
  sessionTimeout: {
    kind: value.aboveZero(value.duration),
    default: '30m',
    help: 'With --stateless=false, how long an idle MCP session lives',
  },
  maxSessions: {
    kind: value.aboveZero(value.count),
    default: '10000',
    help: 'With --stateless=false, the most MCP sessions at once',
  },
  redisUrl: {
    kind: value.redisUrl,
    help: 'The Redis or Valkey that replicas share. If the URL holds a password, use the variable',
  },
  redisNamespace: {
    kind: value.matching(/^[\w.-]{1,64}$/, 'up to 64 letters, digits, dots, dashes or underscores'),
    help: "Keeps this deployment's keys in Redis apart from others'. By default, a hash of the GitLab and public URLs",
  },
  drainDelay: {
    kind: value.duration,
    default: '0',
    help: 'At shutdown, how long to go on serving while /health answers 503, so that a balancer notices',
  },
  shutdownGrace: { kind: value.duration, default: '20s', help: 'How long running calls get to finish at shutdown' },
} as const satisfies Record<string, Option<unknown>>;

export type OptionName = keyof typeof OPTIONS;

type ValueOf<Name extends OptionName> =
  (typeof OPTIONS)[Name]['kind'] extends value.ValueKind<infer Value> ? Value : never;

export type Config = {
  readonly [Name in OptionName]: (typeof OPTIONS)[Name] extends { default: string }
    ? ValueOf<Name>
    : ValueOf<Name> | undefined;
} & Pick<Settings, 'checkoutProject'>;

/** Each option takes its typed value (milliseconds, bytes, an array) or the text that its flag takes. */
export type GivenOptions = { readonly [Name in OptionName]?: ValueOf<Name> | string };

export const OPTION_ENTRIES = Object.entries(OPTIONS) as [OptionName, Option<unknown>][];
