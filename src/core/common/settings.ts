import type { Tier } from './tiers.js';

/** The part of the configuration that the core and the actions read. */
export interface Settings {
  /** The instance's root with its sub-path, if any, and no final slash. Empty for a server without GitLab. */
  readonly gitlabUrl: string;
  readonly defaultProject?: string;
  /** The project of the git checkout that a server on stdio runs in. The first call may take milliseconds. */
  readonly checkoutProject?: () => string | undefined;
  readonly toolPrefix: string;
  /** The names of the only actions that clients may call. Absent, they may call all. */
  readonly actions?: readonly string[];
  /** GitLab's tier, if the operator has named it. */
  readonly tier?: Tier;
  readonly readOnly: boolean;
  readonly ignoreScopes: boolean;
  readonly safeMode: boolean;
  readonly yoloMode: boolean;
  readonly issueCredentials: boolean;
  readonly excludeTools: readonly string[];
  /** Full paths of projects and groups. If there are any, nothing outside them is reached. */
  readonly allowedProjects: readonly string[];
  /** Milliseconds. */
  readonly actionTimeout: number;
  /** Milliseconds that a wait lasts when the caller gives no timeout, and a diagnosis at most. */
  readonly waitTimeout: number;
  /** Bytes. */
  readonly uploadMaxFileSize: number;
}
