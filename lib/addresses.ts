import ipaddr from "ipaddr.js";

/** The URL's host where that is an IP address, without the brackets of IPv6. */
export function addressOf({ hostname }: URL): string | undefined {
  const literal = hostname.replace(/^\[|\]$/g, "");
  return ipaddr.isValid(literal) ? literal : undefined;
}

export const isPublic = (address: string): boolean => ipaddr.process(address).range() === "unicast";

/** `range` is one address, or many in CIDR notation. Any other text matches nothing. */
export function isWithin(address: string, range: string): boolean {
  const own = ipaddr.process(address);
  if (ipaddr.isValid(range)) return ipaddr.process(range).toString() === own.toString();
  if (!ipaddr.isValidCIDR(range)) return false;
  const [start, bits] = ipaddr.parseCIDR(range);
  return start.kind() === own.kind() && own.match(start, bits);
}

export const portOf = ({ port, protocol }: URL): string => port || (protocol === "https:" ? "443" : "80");

/** `pattern` is a host, `host:port` or `*.domain`. Without a port it means the scheme's own. */
export function hostMatches(pattern: string, url: URL): boolean {
  const [, name = "", port] = /^(.*?)(?::(\d+))?$/.exec(pattern.toLowerCase()) ?? [];
  const portMatches = port ? port === portOf(url) : url.port === "";
  return portMatches && (name.startsWith("*.") ? url.hostname.endsWith(name.slice(1)) : url.hostname === name);
}
