// Where the server is. Every request carries the token from the page's own address.

export function serverUrl(path, query = []) {
  const url = new URL(`../${path}`, import.meta.url);
  const token = new URLSearchParams(location.search).get("token");
  url.search = new URLSearchParams(token ? [...query, ["token", token]] : query);
  return url;
}

export async function fetchJson(path, query) {
  const response = await fetch(serverUrl(path, query), { signal: AbortSignal.timeout(8000) });
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.json();
}
