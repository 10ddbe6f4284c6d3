// One script serves browsers and Node. Node's modules come from `process.getBuiltinModule`,
// so that a bundler for the browser finds nothing to resolve.
export { default as nodeEndpoint } from "comlink/dist/esm/node-adapter.mjs";

export const isNode = typeof process === "object" && typeof process.getBuiltinModule === "function" && typeof Worker === "undefined";
