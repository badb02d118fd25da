// The run's data, and the pieces that all views are built from. Text enters the page only as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const text = (number) => data.texts[number];
const sources = new Map(data.sources);
const mutants = data.mutants.map((mutant) => ({
  diff: [], twin: [], guards: [], pins: [], green: [], red: [], twinRed: [], sketch: [],
  ...mutant,
  path: text(mutant.path),
  function: text(mutant.function),
}));

const view = (name) => document.querySelector(`[data-view="${name}"]`);
const link = (name, query) => `#${name}?${new URLSearchParams(query)}`;
const isGap = (mutant) => "cause" in mutant;
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.className = classes.join(" ");
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const anchor = (selector, href, ...children) => Object.assign(element(selector, children), { href });
const heading = (selector, ...children) => Object.assign(element(selector, children), { tabIndex: -1 });
const prose = (words) => words.split(/(?<!`)`([^`]+)`(?!`)/).map((part, index) => (index % 2 ? element("code", part) : part));
const verdictLabel = (verdict) => element(`span.verdict.${verdict}`, element(`i.mark.${verdict}`), verdict);

function codeLine(kind, number, sign, ...content) {
  return element(`.line.${kind}`, element("span.number", String(number)), element("span.sign", sign), element("span", content));
}
