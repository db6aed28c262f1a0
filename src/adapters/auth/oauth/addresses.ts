import type { IncomingMessage } from 'node:http';
import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');

/** False for every range with a special use, an IPv4 address inside an IPv6 one included. */
export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  return parsed.range() === 'unicast' && (parsed instanceof ipaddr.IPv4 || parsed.match(GLOBAL_IPV6));
}

/** Whom to count a request against: the nearest public address on its way here, since a private one is a proxy's. */
export function senderOf({ socket, headers }: IncomingMessage): string {
  const forwarded = (headers['x-forwarded-for']?.toString() ?? '').split(',').map((entry) => entry.trim());
  const hops = [socket.remoteAddress ?? '', ...forwarded.reverse()].filter((entry) => ipaddr.isValid(entry));
  const nearest = hops.find(isPublicAddress) ?? hops[1] ?? hops[0];
  if (nearest === undefined) return 'unknown';
  const address = ipaddr.process(nearest);
  // One subscriber has a whole /64.
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : address.toString();
}
