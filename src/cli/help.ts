import { flagOf, OPTION_ENTRIES, variableOf } from '../config/options.js';

export function helpText(): string {
  const options = OPTION_ENTRIES.map(([name, option]) => {
    const names = option.secret ? variableOf(name) : `${flagOf(name)}, ${variableOf(name)}`;
    return `  ${names}\n      ${option.help}${option.default ? ` (default ${option.default})` : ''}`;
  });
  return [
    'Usage: gitlab-mcp [flags]',
    '       gitlab-mcp doctor [flags]   check the connection to GitLab and the token',
    '',
    'An MCP server for GitLab. A flag wins over its variable.',
    '',
    ...options,
    '  --help, --version',
    '',
  ].join('\n');
}
