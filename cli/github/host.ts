// Where a host's API is, and which token is for it. The variables are those of GitHub Actions and of gh.

export type Variables = Record<string, string | undefined>;

const publicApi = "https://api.github.com";

/** SSH users with several accounts name the host github.com-work, say. */
const isPublic = (hostname: string) => /^((ssh|www)\.)?github\.com([-_][\w-]+)?$/.test(hostname);
const isLoopback = (hostname: string) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

const namedApi = ({ GITHUB_API_URL: url = "" }: Variables) => (/^https?:/.test(url) && URL.parse(url)) || undefined;

function usualApiOf({ hostname, origin }: URL): string {
  if (isPublic(hostname)) return publicApi;
  return hostname.endsWith(".ghe.com") ? `https://api.${hostname}` : `${origin}/api/v3`;
}

/** `site` is absent for a remote that is a path. A proxy on this machine may stand for any host. */
export function apiUrlOf(site: URL | undefined, env: Variables): string | undefined {
  const named = namedApi(env);
  const usual = site && usualApiOf(site);
  const isForSite = named && (isLoopback(named.hostname) || named.hostname === URL.parse(usual ?? "")?.hostname);
  return isForSite ? named.href.replace(/\/$/, "") : usual;
}

/** A remote can name any host, so a token goes only where the user's variables say that it belongs. */
export function tokenFor(apiUrl: string, env: Variables): string | undefined {
  const home =
    namedApi(env)?.href ?? usualApiOf(URL.parse(`https://${env.GH_HOST || "github.com"}`) ?? new URL(publicApi));
  if (new URL(apiUrl).origin !== new URL(home).origin) return undefined;
  const ofEnterprise = apiUrl === publicApi ? [] : [env.GH_ENTERPRISE_TOKEN, env.GITHUB_ENTERPRISE_TOKEN];
  return [...ofEnterprise, env.GH_TOKEN, env.GITHUB_TOKEN].map((token) => token?.trim()).find(Boolean);
}

/** For git on a site. A proxy for the API says nothing of which site its token is for. */
export function gitTokenFor(site: URL, env: Variables): string | undefined {
  const isAlias = isPublic(site.hostname) && site.origin !== "https://github.com";
  return isAlias ? undefined : tokenFor(usualApiOf(site), env);
}
