import { homedir } from 'node:os';
import { join } from 'node:path';

/** Read at every start, under any other setting. */
export function homeEnvFile(): string {
  return join(homedir(), '.gitlab-mcp-server.env');
}

/** The files that decide what the server does, and may hold its token. */
export function settingsFiles({ envFile, caFile }: { envFile?: string; caFile?: string }): string[] {
  return [homeEnvFile(), envFile, caFile].filter((file) => file !== undefined);
}
