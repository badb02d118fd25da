// The address names the view: #overview, #guards, #mutants?…, #source?…, or a mutant's id.
const mutantsById = new Map(mutants.map((mutant) => [encodeURIComponent(mutant.id), mutant]));
const VIEWS = ["overview", "guards", "mutants", "source"];

function route() {
  const [, name, rest] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const query = new URLSearchParams(rest);
  const mutant = mutantsById.get(name);
  let current = name || "overview";
  if (mutant) {
    current = "mutant";
    showMutant(mutant);
  } else if (!VIEWS.includes(current)) {
    // A link to a mutant that this run does not have ends in a search that says so.
    current = "mutants";
    query.set("q", name);
  }
  if (current === "mutants") showList(query);
  if (current === "source") showSource(query);
  for (const each of document.querySelectorAll("[data-view]")) each.hidden = each.dataset.view !== current;
  for (const tab of document.querySelectorAll(".top nav a")) {
    tab.ariaCurrent = tab.hash === `#${mutant ? "mutants" : current}` ? "page" : null;
  }
  view(current).querySelector(".target")?.scrollIntoView({ block: "center" });
  return view(current);
}

addEventListener("hashchange", () => {
  const shown = route();
  shown.querySelector("h1").focus({ preventScroll: true });
  // Each visit is stamped, so that going back keeps the place that the browser restores.
  if (!history.state && !shown.querySelector(".target")) scrollTo(0, 0);
  history.replaceState("visited", "");
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  if (view("mutants").hidden) {
    history.pushState("visited", "", "#mutants");
    route();
  }
  form.elements.q.focus();
});

// On paper there are no tabs to turn to, so the overview brings the guards along.
addEventListener("beforeprint", () => (view("guards").hidden &&= view("overview").hidden));
addEventListener("afterprint", route);

history.replaceState("visited", "");
route();
