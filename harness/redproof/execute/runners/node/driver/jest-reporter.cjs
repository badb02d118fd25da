// Puts jest's results in the journal.
const { stripVTControlCharacters } = require("node:util");
const { failure } = require("./failures.cjs");
const { record } = require("./journal.cjs");

module.exports = class Reporter {
  static sawGlobalSetUp = false;

  onRunStart() {
    process.redproofTestFile = undefined;
  }

  onTestFileStart({ path, context }) {
    Reporter.sawGlobalSetUp ||= Boolean(context.config.globalSetup);
    process.redproofTestFile = path;
    record({ kind: "began", file: path });
  }

  onTestCaseResult() {
    record({ kind: "tick" });
  }

  onTestFileResult({ path, context }, { testResults, testExecError }) {
    const tests = testResults.filter(({ status }) => status === "passed" || status === "failed");
    const ran = tests.map(({ ancestorTitles, title }) => [...ancestorTitles, title]);
    const red = tests.flatMap((test, place) =>
      test.status === "failed" ? { ...failure(ran[place], errorOf(test), path), place } : [],
    );
    if (testExecError) red.push(failure([], fromText(testExecError.stack, testExecError.message), path));
    record({ kind: "outcome", file: path, project: context.config.displayName?.name ?? "", ran, red });
  }
};

function errorOf({ failureMessages, failureDetails }) {
  const error = fromText(failureMessages[0]);
  return failureDetails?.[0]?.matcherResult ? { ...error, name: "AssertionError" } : error;
}

/** An error that has come from a worker is only text: its name, its message, and then its frames. */
function fromText(stack, message) {
  const text = stripVTControlCharacters(stack || message || "");
  const [, name = "Error", rest] = /^(?:(\w+)(?: \[\w+\])?: )?(.*?)(?:\n\s+at .*)?$/s.exec(text);
  return { name, message: message || rest, stack };
}
