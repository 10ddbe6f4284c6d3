/** Installing fetches and hashes the module again, which must not slow a file that was waiting for it. */
const INSTALL_AFTER_MS = 1000;

/**
 * Installs the site for use without a network. A new version waits until the user takes it,
 * since taking it reloads the page: `onUpdate` gets the function that does so.
 */
export async function keepOffline(onUpdate: (take: () => void) => void): Promise<void> {
  // Only the site has a manifest; the single file is offline by nature.
  if (!("serviceWorker" in navigator) || !document.querySelector("link[rel=manifest]")) return;
  const { serviceWorker } = navigator;
  await new Promise((later) => setTimeout(later, INSTALL_AFTER_MS));
  const registration = await serviceWorker.register("service-worker.js");
  const offer = () => {
    const { waiting } = registration;
    if (!waiting || !serviceWorker.controller) return;
    onUpdate(() => {
      // Another tab may have taken it already.
      if (waiting.state !== "installed") location.reload();
      serviceWorker.addEventListener("controllerchange", () => {
        location.reload();
      });
      waiting.postMessage("activate");
    });
  };
  const watch = () => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", watch);
  watch();
  offer();
}
