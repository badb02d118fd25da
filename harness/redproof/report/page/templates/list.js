// The list of mutants. Its filters live in the address, so that any selection can be linked to.
const PAGE_SIZE = 100;
const [form, list, more, matches] = ["filters", "list", "more", "matches"].map((id) => document.getElementById(id));
const CHANGES = { lost: "no longer caught", new: "new gaps", closed: "now caught" };
const testsOf = (mutant) => [...mutant.guards, ...mutant.pins, ...mutant.green];
let selection = [];

function mentions(word) {
  const inText = data.texts.map((each) => each.toLowerCase().includes(word));
  return (mutant) => {
    mutant.words ??= [mutant.id, mutant.class, mutant.verdict, `${mutant.path}:${mutant.line}`, mutant.function, mutant.summary, mutant.reason]
      .join(" ").toLowerCase();
    return mutant.words.includes(word) || testsOf(mutant).some((test) => inText[test]);
  };
}

const FILTERS = new Map(Object.entries({
  q: (words) => {
    const tests = words.toLowerCase().split(/\s+/).map(mentions);
    return (mutant) => tests.every((test) => test(mutant));
  },
  class: (name) => (mutant) => mutant.class === name,
  verdict: (name) => (name === "gap" ? isGap : (mutant) => mutant.verdict === name || mutant.gate === name),
  test: (name) => (mutant) => testsOf(mutant).some((test) => text(test) === name),
  cause: (number) => (mutant) => mutant.cause === Number(number),
  change: (name) => (mutant) => mutant.change === name,
}));

function describe(query) {
  const cause = data.causes[query.get("cause") - 1];
  return [
    `${selection.length.toLocaleString("en")} of ${counted(mutants.length, "mutant")}`,
    query.get("test") && [" · run by ", element("code", query.get("test"))],
    cause && [" · ", prose(cause[0])],
    Object.hasOwn(CHANGES, query.get("change")) && ` · ${CHANGES[query.get("change")]}`,
    [...query.values()].some(Boolean) && anchor("a", "#mutants", "Clear filters"),
  ];
}

function showMore(count = PAGE_SIZE) {
  const shown = list.childElementCount;
  for (const mutant of selection.slice(shown, shown + count)) list.append(mutantRow(mutant, true));
  more.hidden = list.childElementCount === selection.length;
  return list.children[shown];
}

function showList(query) {
  const tests = [...query].filter(([key, value]) => value && FILTERS.has(key)).map(([key, value]) => FILTERS.get(key)(value));
  const urgency = (mutant) => (mutant.gate === "failing" ? 0 : mutant.cause ?? Number.MAX_SAFE_INTEGER);
  selection = mutants.filter((mutant) => tests.every((test) => test(mutant))).sort((a, b) => urgency(a) - urgency(b));
  for (const field of form.elements) {
    const value = query.get(field.name) ?? "";
    if (field.value !== value) field.value = value;
  }
  matches.replaceChildren(element("span", describe(query)));
  list.replaceChildren();
  showMore();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  const query = new URLSearchParams(location.hash.split("?")[1]);
  for (const { name, value } of form.elements) value ? query.set(name, value) : query.delete(name);
  history.replaceState(null, "", link("mutants", query));
  showList(query);
});
more.addEventListener("click", () => showMore().querySelector("summary").focus());
addEventListener("beforeprint", () => view("mutants").hidden || showMore(selection.length));
