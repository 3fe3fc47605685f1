import { isLoopback } from '../domain/models/providers.ts';

const PROXY_VARIABLES = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'];

/** A request to this machine never goes through a proxy. For any other, undici's agent reads NO_PROXY. */
export function mayNeedProxy(url: URL): boolean {
  return !isLoopback(url) && PROXY_VARIABLES.some((name) => process.env[name]);
}

function proxyAddress(name: string): string | undefined {
  const value = (process.env[name.toLowerCase()] ?? process.env[name])?.trim();
  return !value || value.includes('://') ? value : `http://${value}`;
}

/**
 * For undici's agent. A proxy may be named with no scheme, as curl allows. Many allow a tunnel only to port 443, so
 * plain HTTP is sent without one.
 */
export function proxySettings(): { httpProxy?: string; httpsProxy?: string; proxyTunnel: false } {
  return { httpProxy: proxyAddress('HTTP_PROXY'), httpsProxy: proxyAddress('HTTPS_PROXY'), proxyTunnel: false };
}
