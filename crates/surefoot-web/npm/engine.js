// Loads the WebAssembly, and hands files and options to it.

import { newBindings } from "./generated/bindings.js";

/**
 * @typedef {ReturnType<typeof newBindings>} Engine
 * @typedef {import("./index.js").Input} Input
 */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/**
 * Gives the WebAssembly, where it can't be found beside the package's scripts.
 * @param {BufferSource} bytes those of `surefoot/surefoot.wasm`
 */
export function useWasm(bytes) {
  compiled = WebAssembly.compile(bytes);
}

/** @returns {Promise<WebAssembly.Module>} */
async function compile() {
  const address = new URL("./generated/surefoot.wasm", import.meta.url);
  // An import of "node:fs" would trouble bundlers.
  const disk = Reflect.get(globalThis, "process")?.getBuiltinModule?.("node:fs");
  if (disk && address.protocol === "file:") return WebAssembly.compile(disk.readFileSync(address));
  const response = await fetch(address);
  const bytes = await response.arrayBuffer();
  // A development server that has moved the scripts answers with its index page.
  if (!response.ok || !WebAssembly.validate(bytes)) throw new Error(`${address} is not the WebAssembly (${response.status}); pass the bytes of surefoot/surefoot.wasm to useWasm`);
  return WebAssembly.compile(bytes);
}

/**
 * Each job gets an engine of its own. WebAssembly never gives memory back, and one that has run out is of no more use.
 * @returns {Promise<Engine>}
 */
export async function newEngine() {
  const engine = newBindings();
  const module = await (compiled ??= compile()).catch((error) => {
    compiled = undefined;
    throw error;
  });
  await engine({ module_or_path: module });
  return engine;
}

/**
 * @template T
 * @param {(engine: Engine) => Promise<T>} job
 * @returns {Promise<T>}
 */
export async function withEngine(job) {
  try {
    return await job(await newEngine());
  } catch (cause) {
    if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
    throw new Error("the job stopped, most likely for want of memory, of which WebAssembly has 4 GB; the command has no such limit", { cause });
  }
}

/**
 * @param {object} options
 * @returns {string} JSON in which a number that is not finite is no number, so that it is refused
 */
export function asJson(options) {
  return JSON.stringify(options, (_, value) => (typeof value === "number" && !Number.isFinite(value) ? String(value) : value));
}

/**
 * @param {Engine} engine
 * @param {string} name it gives way to a `File`'s own
 * @param {unknown} bytes
 * @returns {Promise<InstanceType<Engine["NamedFile"]>>}
 */
async function namedFile(engine, name, bytes) {
  if (bytes instanceof Blob) return namedFile(engine, name, await bytes.arrayBuffer());
  if (bytes instanceof ArrayBuffer) return new engine.NamedFile(name, new Uint8Array(bytes));
  if (ArrayBuffer.isView(bytes)) return new engine.NamedFile(name, new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  throw new TypeError(`${name}: expected a Uint8Array, an ArrayBuffer or a Blob, found ${bytes === null ? "null" : typeof bytes}`);
}

/**
 * @param {Engine} engine
 * @param {Input} input
 * @param {string} role what messages call it, if it has no name
 * @returns {Promise<InstanceType<Engine["Input"]>>}
 */
export async function opened(engine, input, role) {
  /** @type {(own: unknown, otherwise: string) => string} */
  const nameOf = (own, otherwise) => (own instanceof File ? own.name : otherwise);
  /** @type {(own: unknown, otherwise: string) => Promise<InstanceType<Engine["NamedFile"]> | undefined>} */
  const optional = async (own, otherwise) =>
    own === undefined ? undefined : namedFile(engine, nameOf(own, otherwise), typeof own === "string" ? new Blob([own]) : own);
  const isDescribed = typeof input === "object" && input !== null && "bytes" in input && !(input instanceof Blob);
  const { bytes, name, linked = {}, rig, contacts, ...about } = /** @type {import("./index.js").About} */ (isDescribed ? input : { bytes: input });
  return new engine.Input(
    await namedFile(engine, name ?? nameOf(bytes, role), bytes),
    await Promise.all(Object.entries(linked).map(([path, own]) => namedFile(engine, path, own))),
    await optional(rig, "rig"),
    await optional(contacts, "contacts"),
    asJson(about),
  );
}

/**
 * @param {Engine} engine
 * @param {Input | Input[]} motions
 * @returns {Promise<InstanceType<Engine["Input"]>[]>}
 */
export function allOpened(engine, motions) {
  return Promise.all([motions].flat().map((motion) => opened(engine, motion, "motion")));
}
