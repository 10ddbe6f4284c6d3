/** Long enough for the browser to start reading even a large file. */
const KEEP_URL_MS = 60_000;

export function download(file: File): void {
  // Under any other type a browser might show the content instead of saving it.
  const href = URL.createObjectURL(file.slice(0, file.size, "application/octet-stream"));
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, KEEP_URL_MS);
}
