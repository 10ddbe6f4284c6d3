// Keeps one whole version of the site, and nothing else: it never stores what the page fetches or makes.

/** Set by the build: every file of the site with its hash, and a hash of those. */
declare const SITE: { version: string; files: Record<string, string> };

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

const { scope } = worker.registration;
const family = `unbale ${scope} `;
const cacheName = family + SITE.version;
const files = new Map(Object.entries(SITE.files).map(([path, integrity]) => [new URL(path, scope).href, integrity]));

worker.addEventListener("install", (event) => {
  // With the hashes, a site that is only half deployed fails to install, and the old version stays.
  const requests = [...files].map(([url, integrity]) => new Request(url, { integrity, cache: "no-cache" }));
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(requests)));
});

async function takeOver(): Promise<void> {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

worker.addEventListener("activate", (event) => {
  event.waitUntil(takeOver());
});

worker.addEventListener("message", () => void worker.skipWaiting());

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  const url = origin + pathname.replace(/\/index\.html$/, "/");
  if (request.method === "GET" && files.has(url)) event.respondWith(caches.match(url, { cacheName }).then((kept) => kept ?? fetch(request)));
});

export {};
