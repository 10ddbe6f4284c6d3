import { embeddedModule } from "./engine.ts";

/**
 * Installing fetches and hashes the module again, and a manifest sets the browser checking it and
 * offering the app. Neither must slow a file that was waiting for the module.
 */
const INSTALL_AFTER_MS = 1000;

/**
 * Installs the site for use without a network. A new version waits until the user takes it,
 * since taking it reloads the page: `onUpdate` gets the function that does so.
 */
export async function keepOffline(onUpdate: (take: () => void) => void): Promise<void> {
  if (embeddedModule) return; // the single file is offline by nature
  await new Promise((later) => setTimeout(later, INSTALL_AFTER_MS));
  document.head.append(Object.assign(document.createElement("link"), { rel: "manifest", href: "manifest.webmanifest" }));
  if (!("serviceWorker" in navigator)) return;
  const { serviceWorker } = navigator;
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
