// Headless Chromium, which can reach nothing but this machine.
import { type Browser, chromium } from 'playwright-core';
import { findProgram } from './programs.js';

const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];
const LOOPBACK_ONLY = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server'];

export function launchBrowser(...flags: string[]): Promise<Browser> {
  return chromium.launch({ executablePath: findProgram('Chromium'), args: [...QUIET, ...LOOPBACK_ONLY, ...flags] });
}
