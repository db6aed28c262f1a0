import { StringDecoder } from 'node:string_decoder';
import { type Call, path, unlessMissing } from '../../../core/action/index.js';
import { LogCleaner, type LogLine } from './cleaner.js';

/** Streams a job's log through the cleaner, and returns how many lines it has: 0 where GitLab has none. */
export async function readLog(
  call: Call,
  project: string,
  job: number,
  onLine: (line: LogLine) => void,
  wanted?: string,
): Promise<number> {
  const reply = await unlessMissing(
    call.gitlab.open({ method: 'GET', reads: true, path: path`/projects/${project}/jobs/${job}/trace` }),
  );
  const decoder = new StringDecoder();
  const cleaner = new LogCleaner(onLine, wanted);
  for await (const chunk of reply?.body ?? []) cleaner.write(decoder.write(chunk));
  cleaner.write(decoder.end());
  cleaner.end();
  return cleaner.count;
}

export function numbered({ number, text }: LogLine): string {
  return `${number}: ${text}`;
}
