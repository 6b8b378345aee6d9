// Caches the entire site, so that it works offline.
//
// Pages are network-first, so a new release appears immediately. Each release has a cache, and an
// older one is deleted only after the last tab that may use it has closed.

/** @type {{ id: string, files: string[] }} Defined by the build. */
// @ts-expect-error
const release = RELEASE;
/** TypeScript's webworker library conflicts with its dom library. */
const worker = /** @type {any} */ (self);
const { scope } = worker.registration;
/** Other sites may share the origin, and so its caches. */
const CACHE_PREFIX = `gpu-occupancy ${scope} `;
const CACHE_NAME = CACHE_PREFIX + release.id;

const listCacheNames = async () =>
  (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX));

async function cacheRelease() {
  const cache = await caches.open(CACHE_NAME);
  // Assets are immutable. For any other file, the HTTP cache may hold the previous release.
  const requests = release.files.map(
    (file) => new Request(file, { cache: file.startsWith('assets/') ? 'default' : 'no-cache' }),
  );
  await cache.addAll(requests);
}

async function deleteOlderCaches() {
  const names = await listCacheNames();
  await Promise.all(names.slice(0, names.indexOf(CACHE_NAME)).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {string} url */
async function findCachedResponse(url) {
  for (const cacheName of (await listCacheNames()).reverse()) {
    const response = await caches.match(url, { cacheName, ignoreSearch: true, ignoreVary: true });
    // A host may redirect page.html to page, and a browser rejects a redirected response to a navigation.
    if (response) return response.redirected ? new Response(response.body, response) : response;
  }
}

/**
 * @param {Request} request
 * @param {string} file
 */
async function handleRequest(request, file) {
  const readCache = () => findCachedResponse(scope + file);
  if (file.startsWith('assets/')) return (await readCache()) ?? fetch(request);
  return fetch(request).catch(async () => (await readCache()) ?? Response.error());
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(cacheRelease());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(deleteOlderCaches());
worker.onfetch = (/** @type {any} */ event) => {
  const [url] = event.request.url.split(/[?#]/);
  if (!url.startsWith(scope)) return;
  const file = url.slice(scope.length) || 'index.html';
  if (file.startsWith('assets/') || release.files.includes(file)) {
    event.respondWith(handleRequest(event.request, file));
  }
};
