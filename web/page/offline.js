/** Caches the site for offline use. If registration fails, the site still works online. */
export function registerServiceWorker() {
  navigator.serviceWorker?.register('service-worker.js').catch(() => {});
}
