// Describes how a test went red.
const { stripVTControlCharacters } = require("node:util");

/** `error` may be any thrown value. Its stack is already mapped to the sources. */
function failure(titles, error, file) {
  const stack = stripVTControlCharacters(String(error?.stack ?? ""));
  return {
    titles,
    exception: String(error?.name ?? "Error"),
    message: stripVTControlCharacters(String(error?.message ?? error)).slice(0, 4000),
    line: error?.stacks?.find((frame) => frame.file === file)?.line ?? innermostLine(stack, file),
    // Vite marks what its plugins refuse to compile.
    compiling: Boolean(error?.plugin),
  };
}

function innermostLine(stack, file) {
  for (const frame of stack.split("\n")) {
    const [, place, line] = /^\s+at (?:async )?(?:.*? \()?(?:file:\/\/)?(.+?):(\d+):\d+\)?$/.exec(frame) ?? [];
    if (place === file || place === encodeURI(file)) return Number(line);
  }
  return null;
}

module.exports = { failure };
