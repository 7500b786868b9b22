// A worker whose jobs are called as functions, and can be cancelled.

import { find } from "../../viewer/web/dom.js";

/**
 * @typedef {typeof import("./worker.js").jobs} Jobs
 * @typedef {{ done: number, count: number, name: string }} Progress
 */

export class Cancelled extends Error {}

const SCRIPT = URL.createObjectURL(new Blob([find("worker", HTMLElement).textContent ?? ""], { type: "text/javascript" }));

export class Helper {
  /** @type {(progress: Progress) => void} */
  onProgress = () => {};
  /** @type {Worker | null} */
  #worker = null;
  /**
   * The jobs that it has been given, which it answers in order.
   * @type {{ resolve: (result: never) => void, reject: (error: Error) => void }[]}
   */
  #waiting = [];

  /**
   * @template {keyof Jobs} Job
   * @param {Job} job
   * @param {Parameters<Jobs[Job]>} values
   * @returns {Promise<Awaited<ReturnType<Jobs[Job]>>>}
   */
  call(job, ...values) {
    const worker = this.#worker ?? this.#start();
    worker.postMessage({ job, values });
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** WebAssembly can't be interrupted, so a worker that is busy is ended, and the next call starts another. */
  cancel() {
    if (this.#waiting.length > 0) this.#end(new Cancelled());
  }

  /** @returns {Worker} */
  #start() {
    const worker = (this.#worker = new Worker(SCRIPT));
    worker.onmessage = ({ data }) => {
      if (data.progress) this.onProgress(data.progress);
      else if ("error" in data) this.#waiting.shift()?.reject(new Error(data.error));
      else this.#waiting.shift()?.resolve(/** @type {never} */ (data.result));
    };
    worker.onerror = ({ message }) => this.#end(new Error(`This browser can't run Surefoot: ${message}`));
    this.call("start", find("wasm", HTMLElement).textContent ?? "").catch((error) => this.#worker === worker && this.#end(error));
    return worker;
  }

  /** @param {Error} error */
  #end(error) {
    if (this.#worker) Object.assign(this.#worker, { onmessage: null }).terminate();
    this.#worker = null;
    for (const { reject } of this.#waiting.splice(0)) reject(error);
  }
}
