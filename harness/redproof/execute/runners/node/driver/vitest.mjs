// Runs vitest through its own API. Its server stays, and each test file gets a new worker as usual.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { failure } from "./failures.cjs";
import { record } from "./journal.cjs";

export async function start({ home, args, cache }) {
  const entry = JSON.parse(readFileSync(`${home}/package.json`, "utf8")).exports["./node"];
  const { createVitest, parseCLI } = await import(pathToFileURL(`${home}/${entry.import ?? entry.default}`));
  const { filter, options } = parseCLI(["vitest", ...args]);
  const { exclude, reporter: _, ...given } = options;
  const reported = new Set();
  const report = (file) => {
    if (!reported.has(file)) record(outcome(file));
    reported.add(file);
  };
  const reporter = {
    onTaskUpdate: () => record({ kind: "tick" }),
    onTestModuleQueued: (module) => record({ kind: "began", file: module.moduleId }),
    onTestModuleEnd: (module) => report(module.task),
  };

  Object.assign(process.env, { TEST: "true", VITEST: "true" });
  process.env.NODE_ENV ??= "test";
  const ours = { run: true, watch: false, ui: false, api: false, bail: 0, coverage: { enabled: false } };
  const vitest = await withTemporaryFolder(cache, () =>
    createVitest("test", { ...given, ...ours, cliExclude: [exclude ?? []].flat(), reporters: [reporter] }),
  );
  const configs = [vitest.config, ...vitest.projects.map((project) => project.config)];
  const isolated = configs.every(isolates);
  const narrowed = options.shard || options.changed || options.related || filter.some((f) => /:\d+$/.test(f));
  const hasSetUp = configs.some((config) => [config.globalSetup ?? []].flat().length);

  return {
    close: () => vitest.close(),
    async run({ files, changed }) {
      for (const file of changed) vitest.invalidateFile(file);
      vitest.state.filesMap.clear();
      reported.clear();
      await vitest.start(files ?? filter).catch((error) => {
        if (error?.code !== "VITEST_FILES_NOT_FOUND") throw error;
      });
      vitest.state.getFiles().forEach(report);
      if (!vitest.config.dangerouslyIgnoreUnhandledErrors) vitest.state.getUnhandledErrors().forEach(reportStray);
      return {
        separable: isolated && !narrowed,
        reusable: isolated && !hasSetUp && "invalidateFile" in vitest,
        clean_slate: isolated,
      };
    },
  };
}

function isolates({ isolate, pool, poolOptions, browser }) {
  const own = poolOptions?.[pool] ?? {};
  return !browser?.enabled && (own.isolate ?? isolate) !== false && !own.singleFork && !own.singleThread;
}

/** Vitest keeps compiled modules in a temporary folder, and that of the tests is emptied between runs. */
async function withTemporaryFolder(folder, work) {
  const usual = process.env.TMPDIR;
  process.env.TMPDIR = folder;
  return work().finally(() => Object.assign(process.env, { TMPDIR: usual }));
}

function outcome(file) {
  const ran = [];
  const red = [];
  const visit = (task, titles) => {
    const { state, errors } = task.result ?? {};
    const isTest = !task.tasks;
    if (state === "fail" && (isTest || errors?.length)) {
      red.push({ ...failure(titles, errors?.[0], file.filepath), place: isTest ? ran.length : null });
    }
    if (isTest && (state === "pass" || state === "fail")) ran.push(titles);
    for (const inner of task.tasks ?? []) visit(inner, [...titles, inner.name]);
  };
  visit(file, []);
  return { kind: "outcome", file: file.filepath, project: file.projectName ?? "", ran, red };
}

/** An error that belongs to no test, such as a rejection that nobody awaited. It fails the run. */
function reportStray(error) {
  const file = error?.VITEST_TEST_PATH ?? "";
  record({ kind: "stray", file, red: [failure([], error?.cause && !file ? error.cause : error, file)] });
}
