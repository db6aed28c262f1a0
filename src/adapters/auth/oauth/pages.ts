// The two pages that a person sees. They load nothing and run no script.
import { hash } from 'node:crypto';
import type { KoaContextWithOIDC } from 'oidc-provider';
import { isLoopbackUrl } from '../../../config/values.js';
import { shorten } from '../../../core/common/text.js';
import type { GrantScope } from './protected-resource.js';

export interface ConsentFacts {
  readonly clientId: string;
  readonly clientName?: string;
  readonly redirectUri: string;
  readonly scope: GrantScope;
  readonly gitlabUrl: string;
  readonly serverUrl: string;
  readonly csrfToken: string;
}

export const EXPIRED = 'This sign-in has expired, or was begun in another browser.';

const STYLE = `
:root { color-scheme: light dark; --page: #f3f4f6; --card: #fff; --text: #1b1f24; --quiet: #555e69; --line: #d0d5dc;
  --accent: #1558c0; --caution: #fff4d6; --caution-line: #b07d00 }
@media (prefers-color-scheme: dark) { :root { --page: #14171b; --card: #1f242a; --text: #e9ecf0; --quiet: #a5aeb9;
  --line: #414953; --accent: #2f6fd6; --caution: #372d12; --caution-line: #d9a521 } }
* { box-sizing: border-box }
body { margin: 0; padding: min(8vw, 4rem) 1rem; background: var(--page); color: var(--text);
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
main { max-width: 34rem; margin: auto; padding: min(6vw, 2rem); background: var(--card);
  border: 1px solid var(--line); border-radius: .5rem }
h1 { margin: 0 0 1rem; font-size: 1.375rem; line-height: 1.3; overflow: hidden }
p { margin: 1rem 0 0 }
dl, dd { margin: 0 }
dt { margin-top: .875rem; color: var(--quiet); font-size: .875rem }
small { display: block; color: var(--quiet); font-size: .875rem }
code { font: .8125rem/1.5 ui-monospace, monospace }
.caution { margin-top: 1.25rem; padding: .75rem 1rem; background: var(--caution); border-left: 4px solid var(--caution-line) }
form { display: flex; flex-wrap: wrap; gap: .75rem; margin-top: 1.5rem }
button { flex: 1 1 auto; padding: .625rem 1rem; border: 1px solid var(--line); border-radius: .375rem;
  background: none; color: inherit; font: inherit; cursor: pointer }
button[value=allow] { border-color: var(--accent); background: var(--accent); color: #fff; font-weight: 600 }
`;

const HEADERS = {
  // No form-action: browsers hold every redirect after the form to it, GitLab's to its own sign-in provider too.
  'Content-Security-Policy': `default-src 'none'; style-src 'sha256-${hash('sha256', STYLE, 'base64')}'; base-uri 'none'; frame-ancestors 'none'`,
  'X-Frame-Options': 'DENY',
  'X-Content-Type-Options': 'nosniff',
  // With no-referrer, the form would be posted with "Origin: null". The page says so too, since a proxy may add that.
  'Referrer-Policy': 'same-origin',
  'Cache-Control': 'no-store',
};

const ACCESS: Record<GrantScope, string> = {
  api: 'Read and write, with your permissions',
  read_api: 'Read only, with your permissions',
};

/** Markup, as opposed to text. */
class Html {
  constructor(readonly source: string) {}
}

/** Text goes in escaped, and without the characters that would reorder or hide what stands beside it. */
function markup(strings: TemplateStringsArray, ...values: (Html | string)[]): Html {
  const escape = (text: string): string =>
    text.replace(/[\p{Cc}\p{Cf}]/gu, '').replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const parts = values.map((value) => (value instanceof Html ? value.source : escape(value)));
  return new Html(String.raw({ raw: strings }, ...parts));
}

function page(title: string, content: Html): string {
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="same-origin">
<title>${title}</title>
<style>${new Html(STYLE)}</style>
<main>${content}</main>
</html>`.source;
}

export function sendPage(context: Pick<KoaContextWithOIDC, 'set' | 'type' | 'body'>, html: string): void {
  context.set(HEADERS);
  context.type = 'html';
  context.body = html;
}

export function consentPage(facts: ConsentFacts): string {
  const name = shorten(facts.clientName?.trim() || 'An unnamed application', 60);
  const redirect = new URL(facts.redirectUri);
  const isLocal = redirect.protocol !== 'https:' || isLoopbackUrl(facts.redirectUri);
  const provenance = URL.canParse(facts.clientId)
    ? markup`The name comes from <b>${new URL(facts.clientId).host}</b>.`
    : markup`It chose this name itself. Nobody has checked it.`;
  const caution = isLocal
    ? markup`Any program on this computer could ask under this name. Allow it only if you started this sign-in just now.`
    : markup`Allow it only if you started this sign-in just now, and trust <b>${redirect.host}</b>.`;
  return page(
    'Allow access to GitLab?',
    markup`<h1>Allow <bdi>${name}</bdi> to use your GitLab account?</h1>
<dl>
<dt>Application</dt>
<dd><b><bdi>${name}</bdi></b><small>${provenance}</small></dd>
<dt>Access</dt>
<dd><b>${ACCESS[facts.scope]}</b><small>On ${new URL(facts.gitlabUrl).host}, through ${new URL(facts.serverUrl).host}</small><small>GitLab scope: <code>${facts.scope}</code></small></dd>
<dt>Access goes to</dt>
<dd><b>${isLocal ? `A program on this computer (${redirect.hostname})` : redirect.host}</b><small><code>${facts.redirectUri}</code></small></dd>
</dl>
<p class="caution">${caution}</p>
<form method="post">
<input type="hidden" name="csrf" value="${facts.csrfToken}">
<button name="answer" value="deny">Cancel</button>
<button name="answer" value="allow">Allow and go to GitLab</button>
</form>`,
  );
}

/** `detail` is for whoever helps the user. */
export function errorPage(explanation: string, detail?: string): string {
  return page(
    'Sign-in failed',
    markup`<h1>Sign-in failed</h1>
<p>${explanation}</p>
<p>Close this page, and start again from your application. If it fails again, tell whoever runs this server.</p>
${detail ? markup`<p><small><code>${shorten(detail, 300)}</code></small></p>` : ''}`,
  );
}
