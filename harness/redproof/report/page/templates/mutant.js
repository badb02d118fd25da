// One mutant in full: as a page of its own, or unfolded under a row.
const CONTEXT_LINES = 2;

function emphasised(line, margins) {
  if (!margins) return line;
  const letters = [...line];
  const [start, end] = [margins[0], letters.length - margins[1]];
  const part = (from, to) => letters.slice(from, to).join("");
  return [part(0, start), end > start && element("mark", part(start, end)), part(end)];
}

function hunkView([file, line, removed, added, margins]) {
  const lines = sources.get(text(file));
  const old = (from, to, build) => lines.slice(from, to).map((content, index) => build(from + index + 1, content));
  const context = (number, content) => codeLine("same", number, "", content);
  const [start, end] = [line - 1, line - 1 + removed];
  return element(
    ".code",
    anchor("a.path", link("source", { file: text(file), line }), text(file)),
    old(Math.max(start - CONTEXT_LINES, 0), start, context),
    old(start, end, (number, content) => codeLine("removed", number, "−", emphasised(content, margins))),
    added.map((content) => codeLine("added", "", "+", emphasised(content, margins))),
    old(end, end + CONTEXT_LINES, context),
  );
}

function testList(mutant, tests) {
  return element("ul", tests.map((test) => {
    const [red, twinRed] = [mutant.red, mutant.twinRed].map((failures) => failures.find(([name]) => name === test));
    const told = ([, place, message]) => [text(place), text(message)].filter(Boolean).join(": ");
    return element(
      "li",
      anchor("a", link("mutants", { test: text(test) }), element("code", text(test))),
      red && element("pre", told(red)),
      red && twinRed && element("pre.quiet", "On the twin: ", told(twinRed)),
    );
  }));
}

function command(line) {
  const shown = element("pre", line);
  const button = element("button", "Copy");
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(shown);
    await navigator.clipboard?.writeText(line).then(() => (button.textContent = "Copied"), () => {});
  });
  return element(".command", shown, button);
}

function ruling(mutant) {
  const [cause, , madeAt] = isGap(mutant) ? data.causes[mutant.cause - 1] : [];
  const standing = { failing: "It fails the gate.", accepted: "The baseline accepts it." }[mutant.gate];
  return element(
    ".wide",
    element(
      "p.ruling",
      verdictLabel(mutant.verdict),
      [data.meanings[mutant.verdict], standing, mutant.was && `In the earlier run it was ${mutant.was}.`].filter(Boolean).join(" "),
    ),
    mutant.reason && element("pre", mutant.reason),
    madeAt && element("p.quiet", prose(cause), ", made at ", element("code", madeAt), "."),
  );
}

function detail(mutant, selector = ".detail") {
  const part = (kind, title, content) => [content].flat().some(Boolean) && element(kind, element("h2", title), content);
  const tests = (title, names) => names.length > 0 && part(".wide", title, testList(mutant, names));
  const paragraph = (words) => words && element("p", prose(words));
  const [, story, remedy] = data.classes[mutant.class];
  return element(
    selector,
    ruling(mutant),
    part(mutant.twin.length ? "" : ".wide", "The defect", mutant.diff.map(hunkView)),
    part(".twin", "Its harmless twin", mutant.twin.map(hunkView)),
    tests("Guards", mutant.guards),
    tests("Red, but no guard", mutant.pins),
    tests("Ran it and stayed green", mutant.green),
    mutant.unlisted && element("p.wide.quiet", `results.json names ${counted(mutant.unlisted, "more test")}.`),
    part("", "Why it matters", paragraph(story)),
    part("", "Remedy", paragraph(remedy)),
    part(".wide", "A sketch of the missing test", mutant.sketch.map((sketch) =>
      element("pre", text(sketch).split("$function").join(mutant.function || mutant.path)))),
    part(".wide", "Run this mutant again", [
      command(`redproof run --only ${mutant.id}${data.testArgs}`),
      element("p.quiet", anchor("a", `#${encodeURIComponent(mutant.id)}`, "Link to this mutant")),
    ]),
  );
}

function mutantRow(mutant, showPlace) {
  const row = element("details", element(
    "summary.row",
    verdictLabel(mutant.verdict),
    showPlace && element("code", `${mutant.path}:${mutant.line}`),
    element("span.class", mutant.class),
    element("span", prose(mutant.summary)),
  ));
  row.addEventListener("toggle", () => row.append(detail(mutant)), { once: true });
  return row;
}

function showMutant(mutant) {
  const place = anchor("a", link("source", { file: mutant.path, line: mutant.line }), `${mutant.path}:${mutant.line}`);
  view("mutant").replaceChildren(
    element(
      "p.quiet",
      anchor("a", link("mutants", { class: mutant.class }), mutant.class), " · ", place,
      mutant.function && [" in ", element("code", mutant.function)],
    ),
    heading("h1.title", prose(mutant.summary || data.classes[mutant.class][0])),
    detail(mutant, ".card.detail"),
  );
}
