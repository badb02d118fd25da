// Writes what happens in a run, one JSON line at a time. Every process of the run appends to the same file.
const { openSync, writeSync } = require("node:fs");

const descriptor = openSync(`${process.env.REDPROOF_DESK}/journal`, "a");
const { stringify } = JSON;
const said = new Set();

function record(event) {
  writeSync(descriptor, `${stringify(event, (_, value) => value?.toWellFormed?.() ?? value)}\n`);
}

function recordOnce(event) {
  const key = stringify(event);
  if (!said.has(key)) record(event);
  said.add(key);
}

module.exports = { record, recordOnce, forget: () => said.clear() };
