// Calls the methods of the worker's `Session`.

/** @import { Session } from './worker/session.js' */

/** Unlike an invalid input, this may not recur on a retry. */
export class WorkerError extends Error {
  /** @param {string} [cause] */
  constructor(cause) {
    super(
      `The reader could not be loaded, or has stopped. Check the connection, and try again.${cause ? ` (${cause})` : ''}`,
    );
  }
}

export class WorkerClient {
  #worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
  /** @type {Map<number, { resolve: (value: any) => void, reject: (error: Error) => void }>} */
  #pending = new Map();
  #nextId = 0;
  #isStopped = false;
  #isCancelling = false;

  /** @param {(fraction: number) => void} onProgress */
  constructor(onProgress) {
    this.#worker.onmessage = ({ data: { id, value, error, isInputError, progress } }) => {
      if (id === undefined) return this.#isCancelling || onProgress(progress);
      const { resolve, reject } = this.#pending.get(id) ?? {};
      this.#pending.delete(id);
      if (error) reject?.(isInputError ? new Error(error) : new WorkerError(error));
      else resolve?.(value);
    };
    this.#worker.onerror = () => this.terminate();
  }

  /**
   * @template {keyof Session} Name
   * @param {Name} name
   * @param {Parameters<Session[Name]>} args
   * @returns {Promise<Awaited<ReturnType<Session[Name]>>>}
   */
  callSession(name, ...args) {
    if (this.#isStopped) return Promise.reject(new WorkerError());
    const id = this.#nextId++;
    this.#worker.postMessage({ id, name, args });
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  /** Progress messages that are already queued are dropped. */
  async cancelRead() {
    this.#isCancelling = true;
    await this.callSession('cancelRead').catch(() => {});
    this.#isCancelling = false;
  }

  terminate() {
    this.#isStopped = true;
    this.#worker.terminate();
    for (const { reject } of this.#pending.values()) reject(new WorkerError());
    this.#pending.clear();
  }
}
