// Each file, with its findings and mutants under their lines.
function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) groups.has(item[key]) ? groups.get(item[key]).push(item) : groups.set(item[key], [item]);
  return groups;
}

const mutantsByFile = groupBy(mutants, "path");
const findingsByFile = groupBy(data.findings, "path");
const gapsIn = (file) => (mutantsByFile.get(file) ?? []).filter(isGap).length;

function findingRow(finding) {
  return element(
    ".row",
    element("span.status.fails", "in the code"),
    element("span.class", finding.class),
    element("span", prose(finding.message)),
  );
}

function listing(file, target) {
  const [own, findings] = [mutantsByFile, findingsByFile].map((files) => groupBy(files.get(file) ?? [], "line"));
  const lines = sources.get(file);
  return element(".code.listing", lines.map((content, index) => {
    if (content === null) return lines[index - 1] !== null && codeLine("same", "", "⋮");
    const [here, found] = [own, findings].map((byLine) => byLine.get(index + 1) ?? []);
    const line = codeLine(found.length || here.some(isGap) ? "marked" : "same", index + 1, "", content);
    line.classList.toggle("target", index + 1 === target);
    const remarks = [...found.map(findingRow), ...here.map((mutant) => mutantRow(mutant, false))];
    return [line, remarks.length > 0 && element(".remarks", remarks)];
  }));
}

function showSource(query) {
  const files = [...sources.keys()];
  const file = query.get("file") ?? files.reduce((worst, each) => (gapsIn(each) > gapsIn(worst) ? each : worst), files[0]);
  const choices = element("nav.card.files", files.map((each) => {
    const gaps = gapsIn(each);
    const choice = anchor("a", link("source", { file: each }), each, gaps && element("span.status.fails", counted(gaps, "gap")));
    if (each === file) choice.setAttribute("aria-current", "true");
    return choice;
  }));
  choices.setAttribute("aria-label", "Files");
  const content = sources.has(file) ? listing(file, Number(query.get("line"))) : element("p.quiet", "The results do not hold this source.");
  view("source").replaceChildren(heading("h1", file ?? "Source"), element(".browser", files.length > 0 && choices, content));
}
