// How an option is spelt as a flag and as a variable.
import { type Option, type OptionName, OPTIONS } from './options.js';

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

export function variableFor(flag: string): string {
  return `GITLAB_MCP_${flag.slice(2).replaceAll('-', '_').toUpperCase()}`;
}

export function variableOf(name: OptionName): string {
  return (OPTIONS[name] as Option<unknown>).variable ?? variableFor(flagOf(name));
}
