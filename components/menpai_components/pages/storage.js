// What outlives a reload, unless the browser denies a framed page its storage.

export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(`menpai:${key}`));
  } catch {
    return null;
  }
}

// Null forgets it.
export function remember(key, value) {
  try {
    if (value === null) sessionStorage.removeItem(`menpai:${key}`);
    else sessionStorage.setItem(`menpai:${key}`, JSON.stringify(value));
  } catch {}
}
