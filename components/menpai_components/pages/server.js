// Where the server is. Every request carries the token from the page's own address.

const ownToken = () => new URLSearchParams(location.search).get("token");

export function serverUrl(path, query = []) {
  const url = new URL(`../${path}`, import.meta.url);
  url.search = new URLSearchParams(ownToken() ? [...query, ["token", ownToken()]] : query);
  return url;
}

export async function fetchJson(path, query) {
  const response = await fetch(serverUrl(path, query), { signal: AbortSignal.timeout(8000) });
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.json();
}

// In the page's address, so that a reload has it too.
export function useToken(token) {
  const url = new URL(location);
  url.searchParams.set("token", token);
  history.replaceState(history.state, "", url);
}

// By this machine's clock, which may be wrong: it is only for when the server can't be asked.
export function hasTokenExpired() {
  try {
    const claims = ownToken().split(".")[1].replaceAll("-", "+").replaceAll("_", "/");
    return JSON.parse(atob(claims)).exp * 1000 <= Date.now();
  } catch {
    return false;
  }
}
