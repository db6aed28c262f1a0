import type { Agent, AgentOptions } from 'node:http';
import { SocksProxyAgent } from 'socks-proxy-agent';

export function socksAgent(proxy: URL, pool: AgentOptions): Agent {
  const agent = new SocksProxyAgent(proxy, pool);
  // The pool's timeout is for idle connections. The agent would also end busy ones with it.
  agent.timeout = null;
  return agent;
}
