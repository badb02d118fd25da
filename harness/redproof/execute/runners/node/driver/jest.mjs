// Runs jest through its own API. It gives each test file a new context, so one process can serve many runs.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import Reporter from "./jest-reporter.cjs";
import journal from "./journal.cjs";

// Where jest-cli keeps its parser of arguments: in versions 29, 27 and 28, and from 30.
const PARSERS = ["run.js", "cli/index.js", "index.js"];
const SETTLING_MS = 1000;
const MEMORY_LIMIT = 2 ** 30;

export async function start({ home, args, cache, warm }) {
  const require = createRequire(`${home}/package.json`);
  const build = dirname(require.resolve("jest-cli"));
  const { buildArgv } = require(PARSERS.map((name) => `${build}/${name}`).find(existsSync));
  process.env.NODE_ENV ??= "test";
  const argv = {
    ...(await buildArgv(args)),
    ...{ watch: false, watchAll: false, watchman: false, bail: 0, coverage: false, collectCoverage: false },
    ...(warm && { runInBand: true, maxWorkers: undefined }),
    cacheDirectory: cache,
    passWithNoTests: true,
    reporters: [fileURLToPath(new URL("jest-reporter.cjs", import.meta.url))],
  };
  const only = (files) => ({
    ...{ _: files, runTestsByPath: true, testPathPattern: undefined, testPathPatterns: undefined },
    ...{ findRelatedTests: false, shard: undefined, onlyChanged: false, changedSince: undefined },
  });
  process.stdout.write("");
  process.stderr.write("");

  return {
    close() {},
    async run({ files }) {
      // A request that is still under way, as for closing a file, would stand in for a timer later.
      const idle = process.getActiveResourcesInfo().filter((kind) => !kind.includes("Req")).length;
      const chosen = { ...argv, ...(files && only(files)) };
      const { globalConfig, results } = await require("jest").runCLI(chosen, argv.projects ?? [process.cwd()]);
      const settled = await settle(idle, globalConfig.forceExit ? 0 : SETTLING_MS);
      if (process.exitCode && results.success) failTheRun(warm || files);
      process.exitCode = 0;
      const hasSetUp = globalConfig.globalSetup || Reporter.sawGlobalSetUp;
      return { separable: true, reusable: settled && !hasSetUp && process.memoryUsage.rss() < MEMORY_LIMIT };
    },
  };
}

/** Jest does this for a log after the last test, but not from a worker. So only the whole script can tell. */
function failTheRun(isShortcut) {
  if (isShortcut) process.exit(1);
  const message = "every test passed, but jest failed the run, as it does for a log after the last test";
  journal.record({ kind: "stray", red: [{ titles: [], exception: "Error", message }] });
}

/** What a test left running can still fail this run, and must not fail the next. */
async function settle(idle, limit) {
  const deadline = Date.now() + limit;
  do {
    await sleep(2);
    if (process.getActiveResourcesInfo().length <= idle) return true;
  } while (Date.now() < deadline);
  return false;
}
