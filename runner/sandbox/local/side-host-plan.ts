export type GatewayDoor = "web" | "dns" | "mail" | "secureMail";

/** What a side's first process is told, as its one argument. */
export interface SideHostPlan {
  tokenDigest: string;
  tmp: string;
  services: { root: string; socket: string }[];
  /** With a network of its own, the side reaches the gateway through these unix sockets. */
  gateway?: Record<GatewayDoor, string>;
}

/** Inside a side's own network. Not 127.0.0.1, so that clients which skip proxies for localhost still use it. */
export const gatewayAddress = "127.0.0.2";
