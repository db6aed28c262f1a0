import { execFileSync } from 'node:child_process';

// Most tests drive the executables, so these must match the source.
export default function buildBins() {
  execFileSync(process.execPath, ['scripts/bundle.js'], { stdio: 'inherit' });
}
