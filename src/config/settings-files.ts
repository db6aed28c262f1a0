import { homedir } from 'node:os';
import { join } from 'node:path';

/** Read at every start, under any other setting. */
export function homeEnvFile(): string {
  return join(homedir(), '.gitlab-mcp-server.env');
}

/** Where `gitlab-mcp login` keeps its tokens. */
export function loginsFile(): string {
  return join(homedir(), '.gitlab-mcp-server.logins.json');
}

/** The options that name such a file. */
export type SettingsPaths = Readonly<
  Partial<Record<'envFile' | 'caFile' | 'clientCertFile' | 'clientKeyFile', string>>
>;

/** The files that decide what the server does, and may hold its token. */
export function settingsFiles({ envFile, caFile, clientCertFile, clientKeyFile }: SettingsPaths): string[] {
  return [homeEnvFile(), loginsFile(), envFile, caFile, clientCertFile, clientKeyFile].filter(
    (file) => file !== undefined,
  );
}
