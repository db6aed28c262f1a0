import { join } from 'node:path';

// The command line is bundled to dist/conformance.js, beside the server.
export const OWN_SERVER = join(import.meta.dirname, 'main.js');
export const BUNDLED_SESSIONS = join(import.meta.dirname, '../conformance/sessions');
export const CONFIG_SCHEMA = join(import.meta.dirname, '../conformance/config/config.schema.json');
