// The one connection that the view has: to the host, and through it to the server.
import {
  App,
  applyDocumentTheme,
  applyHostStyleVariables,
  type McpUiHostContext,
} from '@modelcontextprotocol/ext-apps';
import type { ViewContext } from '../src/adapters/mcp/features/views/contract.js';
import { VERSION } from '../src/version.js';

type ToolResult = Awaited<ReturnType<App['callServerTool']>>;

export type WithWarnings<Data> = Data & { readonly warnings?: string[] };

/** How the call of `gitlab_show` ended. */
export type ToolOutcome = { readonly data: WithWarnings<{ view: ViewContext }> } | { readonly error: string };

/** The server may ask the user to confirm, and the SDK's own minute is too short for a person. */
const CALL_LIMIT_MS = 600_000;

const app = new App({ name: 'GitLab', version: VERSION });

/** Handlers are set first, since the host sends the result only once. */
export async function connect(onOutcome: (outcome: ToolOutcome) => void, onTeardown: () => void): Promise<void> {
  app.addEventListener('toolresult', (result) =>
    onOutcome(result.isError ? { error: textOf(result) } : { data: result.structuredContent as { view: ViewContext } }),
  );
  app.addEventListener('toolcancelled', () => onOutcome({ error: 'The call was cancelled.' }));
  app.addEventListener('hostcontextchanged', applyHostContext);
  app.onteardown = () => {
    onTeardown();
    return {};
  };
  await app.connect();
  applyHostContext(app.getHostContext() ?? {});
}

/** A change carries only what changed. */
function applyHostContext({ theme, styles, safeAreaInsets: insets }: McpUiHostContext): void {
  if (theme) applyDocumentTheme(theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
  if (insets) document.body.style.padding = `${insets.top}px ${insets.right}px ${insets.bottom}px ${insets.left}px`;
}

/** Throws the server's own words if it refuses or fails. */
export async function callTool<Data>(name: string, args: object, signal?: AbortSignal): Promise<WithWarnings<Data>> {
  const result = await app.callServerTool({ name, arguments: { ...args } }, { signal, timeout: CALL_LIMIT_MS });
  if (result.isError) throw new Error(textOf(result));
  return result.structuredContent as WithWarnings<Data>;
}

export const canCallTools = (): boolean => !!app.getHostCapabilities()?.serverTools;

export const canOpen = (url: string | undefined): url is string =>
  !!app.getHostCapabilities()?.openLinks && /^https?:\/\//.test(url ?? '');

export const openLink = (url: string): void => void app.openLink({ url });

/** The model does not see what the user does here. Each text replaces the one before. */
export function tellModel(text: string): void {
  if (app.getHostCapabilities()?.updateModelContext) void app.updateModelContext({ content: [{ type: 'text', text }] });
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

function textOf({ content = [] }: Partial<ToolResult>): string {
  return content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
}
