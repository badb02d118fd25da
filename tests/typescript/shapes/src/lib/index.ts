export * from "./ids.js";
export { emails, flows } from "./queues";
export { default as enqueue } from "./enqueue";
