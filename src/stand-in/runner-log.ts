/** Job logs as a runner writes them. */

const ESC = '\x1b';
const CLEAR = `${ESC}[0K`;
const coloured = (code: number, text: string): string => `${ESC}[${code};1m${text}${ESC}[0;m`;

function section(name: string, title: string, output: string): string {
  const body = output.replace(/^\$ .*/gm, (command) => coloured(32, command));
  const start = `section_start:1772442900:${name}\r${CLEAR}${CLEAR}${coloured(36, title)}`;
  return `${start}\n${body}section_end:1772442994:${name}\r${CLEAR}`;
}

export interface Run {
  /** Commands, each as a line that starts with `$ `, and their output. Without it the job failed while preparing. */
  script?: string;
  prepare?: string;
  afterScript?: string;
  verdict?: string;
}

export function failedJobLog({ script, prepare = '', afterScript, verdict = 'Job failed: exit code 1' }: Run): string {
  const start = [
    `${CLEAR}Running with gitlab-runner 18.9.0\n${CLEAR}  on docker-runner-1\n`,
    section(
      'prepare_executor',
      'Preparing the "docker" executor',
      `Using Docker executor with image node:22 ...\n${prepare}`,
    ),
  ];
  const upload =
    'WARNING: reports/*.xml: no matching files. Ensure that the artifact path is relative\nERROR: No files to upload\n';
  const run = script && [
    section('get_sources', 'Getting source from Git repository', 'Fetching changes with git depth set to 20...\n'),
    section('step_script', 'Executing "step_script" stage of the job script', script),
    afterScript ? section('after_script', 'Running after_script', afterScript) : '',
    section('upload_artifacts_on_failure', 'Uploading artifacts for failed job', upload),
    section('cleanup_file_variables', 'Cleaning up project directory and file based variables', ''),
  ];
  return [start, run ?? [], coloured(31, `ERROR: ${verdict}\n`)].flat().join('');
}
