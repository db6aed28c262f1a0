/** Who demands a rule, in the revision and on the transport where it was judged. */
import type { Basis } from '../report/types.js';
import type { Client } from '../wire/client.js';

const PAGES = {
  2025: {
    progress: 'utilities/progress',
    cancellation: 'utilities/cancellation',
    tasks: 'utilities/tasks#task-status-lifecycle',
    stdio: 'transports#stdio',
    streams: 'transports#streamable-http',
    messages: 'index#messages',
  },
  2026: {
    progress: 'patterns/progress',
    cancellation: 'transports/stdio#cancellation',
    tasks: '',
    stdio: 'transports/stdio',
    streams: 'transports/streamable-http#receiving-messages',
    messages: 'index#messages',
  },
};
type Page = keyof (typeof PAGES)[2025];

const link = ({ revision, era }: Client, page: Page): string =>
  `https://modelcontextprotocol.io/specification/${revision}/basic/${PAGES[era][page]}`;

export const GATE_RULE: Basis = { level: 'gate rule', source: 'docs/gate-rules.md' };

export const must = (client: Client, page: Page): Basis => ({ level: 'protocol MUST', source: link(client, page) });

export const should = (client: Client, page: Page): Basis => ({
  level: 'gate rule, after a protocol SHOULD',
  source: link(client, page),
});

export const schemaOf = ({ revision }: Client): Basis => ({
  level: 'protocol MUST',
  source: `https://github.com/modelcontextprotocol/modelcontextprotocol/blob/main/schema/${revision}/schema.ts`,
});
