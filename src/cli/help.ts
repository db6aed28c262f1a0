import { flagOf, variableOf } from '../config/option-names.js';
import { OPTION_ENTRIES } from '../config/options.js';

export function helpText(): string {
  const options = OPTION_ENTRIES.map(([name, option]) => {
    const names = option.secret ? variableOf(name) : `${flagOf(name)}, ${variableOf(name)}`;
    return `  ${names}\n      ${option.help}${option.default ? ` (default ${option.default})` : ''}`;
  });
  return [
    'Usage: gitlab-mcp [flags]',
    '       gitlab-mcp doctor [flags]   check the connection to GitLab and the token',
    '       gitlab-mcp login [flags]    log in to GitLab in a browser, in place of a token',
    '       gitlab-mcp logout [flags]   revoke and forget that login',
    '',
    'An MCP server for GitLab. A flag wins over its variable.',
    '',
    ...options,
    '  --help, --version',
    '',
  ].join('\n');
}
