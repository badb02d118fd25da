// Preloaded into every Node process of a run. Records the marks that tests pass, and what they use.
const childProcess = require("node:child_process");
const dgram = require("node:dgram");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const net = require("node:net");
const path = require("node:path");
const process = require("node:process"); // a test may replace the global
const { fileURLToPath } = require("node:url");
const { recordOnce } = require("./journal.cjs");

const { REDPROOF_SANDBOX: sandbox, REDPROOF_WATCH_READS: watchReads } = process.env;
const { existsSync, realpathSync } = fs;
const JEST_STATE = Symbol.for("$$jest-matchers-object");
const CODE = /\.[cm]?[jt]sx?$/;
const LOADERS = /node:internal\/modules|\/(jest-runtime|ts-jest|@jest\/transform|source-map-support)\//;
// Addons that reach a database without passing through Node's own sockets and files.
const STORES = /sqlite|lmdb|level|duckdb|libpq|rdkafka|prisma|query.engine|oracle|odbc|couchbase|realm/i;
const WRITERS = ["writeFile", "appendFile", "mkdir", "rm", "rmdir", "unlink", "rename", "truncate"];
const listeners = new Set();

/** The file is "" where no test file is running, as in a global set-up or a child process. */
function note(kind, details = {}) {
  const file = globalThis.__vitest_worker__?.filepath ?? process.redproofTestFile ?? "";
  recordOnce({ kind, file, ...details });
}

// Jest gives tests a copy of `process`, so this reaches into its contexts, where a global would not.
process.redproofMark = (mark, scope) => {
  // From then on it is found even if a test replaces `process`.
  if (!scope.redproofMark) Object.defineProperty(scope, "redproofMark", { value: process.redproofMark });
  const titles = [];
  let task = scope.__vitest_worker__?.current;
  for (; task && !task.filepath; task = task.suite) if (task.name) titles.unshift(task.name);
  note("mark", { mark, test: titles.join(" ") || (scope[JEST_STATE]?.state?.currentTestName ?? "") });
};

function before(owner, name, observe) {
  // A proxy keeps the function's own properties, such as its promisified form.
  owner[name] = new Proxy(owner[name], {
    apply(target, self, args) {
      observe(args, self);
      return Reflect.apply(target, self, args);
    },
  });
}

function beforeFileCall(name, observe) {
  const seen = ([file, ...rest]) => {
    if (file?.protocol === "file:") file = fileURLToPath(file.href);
    if (typeof file === "string") observe(path.resolve(file), ...rest);
  };
  before(fs, name, seen);
  before(fs, `${name}Sync`, seen);
  before(fs.promises, name, seen);
}

function callers() {
  const { stackTraceLimit, prepareStackTrace } = Error;
  Object.assign(Error, { stackTraceLimit: 100, prepareStackTrace: (_, frames) => frames });
  const { stack } = new Error();
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  // While another stack is being formatted, as when a source map is read, there is only text.
  return Array.isArray(stack) ? stack.map((frame) => frame.getFileName() ?? "") : [];
}

/** Whether the project's own code made this call, and not a loader on its behalf. */
function isProjectCalling(files) {
  const isOwn = (file) => file.includes(sandbox) && !file.includes("/node_modules/");
  const nearest = files.find((file) => isOwn(file) || LOADERS.test(file));
  return nearest !== undefined && isOwn(nearest);
}

function noteWrite(file) {
  while (!existsSync(file)) file = path.dirname(file);
  if (!`${realpathSync(file)}/`.startsWith(`${sandbox}/`) && !file.startsWith("/dev/")) note("shared");
}

function noteRead(file) {
  if (!CODE.test(file) || file.includes("/node_modules/")) return;
  const files = callers();
  if (files.some((caller) => caller.includes("/jest-haste-map/"))) return; // it reads every file there is
  note(isProjectCalling(files) ? "read" : "loaded", { path: file });
}

function noteSpawn() {
  if (isProjectCalling(callers())) note("spawned");
}

function portOf([first]) {
  const target = Array.isArray(first) ? first[0] : first;
  return typeof target === "object" && target ? (target.path ?? target.port ?? 0) : (target ?? 0);
}

before(net.Server.prototype, "listen", (args, server) => {
  const port = portOf(args);
  // A port that the system chooses is nobody else's.
  if (typeof port === "function" || Number(port) === 0) listeners.add(server.once("close", forgetListener));
  else note("shared");
});
before(net.Socket.prototype, "connect", (args) => {
  if (![...listeners].some((server) => server.address()?.port === Number(portOf(args)))) note("shared");
});

function forgetListener() {
  listeners.delete(this);
}

before(dgram.Socket.prototype, "bind", () => note("shared"));
before(process, "dlopen", ([, addon]) => STORES.test(addon.split("node_modules").pop()) && note("shared"));
before(childProcess.ChildProcess.prototype, "spawn", noteSpawn);
for (const name of ["spawnSync", "execSync", "execFileSync"]) before(childProcess, name, noteSpawn);
for (const name of WRITERS) beforeFileCall(name, noteWrite);
for (const name of ["copyFile", "rename"]) beforeFileCall(name, (_, to) => noteWrite(path.resolve(String(to))));
beforeFileCall("open", (file, flags) => /[wa+]/.test(typeof flags === "string" ? flags : "") && noteWrite(file));
if (watchReads) beforeFileCall("readFile", noteRead);
syncBuiltinESMExports();
