// True if the text reached the clipboard.
export async function copyText(text) {
  // navigator.clipboard needs HTTPS and the CRM's permission, and the older way needs neither.
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied || (navigator.clipboard?.writeText(text).then(() => true, () => false) ?? false);
}
