const NOT_PROSE = ".run-it, .cell, .highlight, .live, style";

// A table that is too wide gets smaller type, and if that is not enough, a block for each row.
function stackWideTables() {
  for (const table of document.querySelectorAll(".bd-article table:not(.live table)")) {
    const holder = table.parentElement;
    const isTooWide = () =>
      Math.max(table.scrollWidth, holder.scrollWidth) > holder.clientWidth + 1;
    table.classList.remove("tight", "stacked");
    if (isTooWide()) table.classList.add("tight");
    if (isTooWide()) table.classList.replace("tight", "stacked");
  }
}

function textOf(node) {
  return node.textContent.replace(/\s+/g, " ").trim();
}

// The claim, and the first paragraph after the paper's words, which has the verdict.
function verdictText(claim) {
  claim.querySelector(".verdict-link").remove();
  return `${textOf(claim)} ${textOf(claim.parentElement.querySelector(`#${claim.id} ~ p`))}`;
}

// Sphinx would quote a page's menus and code, and cannot find "lambda" in a text that writes λ.
// Its stems are not enough either: that of "Specify" is "specifi".
function firstMention(article, stems) {
  const words = [...stems, ...typed];
  for (const each of article.querySelectorAll(NOT_PROSE)) each.remove();
  const blocks = [
    ...article.querySelectorAll("p:not(table p)"),
    ...article.querySelectorAll("tbody tr"),
  ];
  const passages = blocks.map(textOf);
  const spelled = (text) =>
    [...text.toLowerCase()].map((letter) => GREEK[letter] ?? letter).join("");
  const mentions = (text) => words.some((word) => spelled(text).includes(spelled(word)));
  const passage = passages.find(mentions) ?? passages[0] ?? "";
  const sentences = passage.split(/(?<=[.?]) /);
  const first = Math.max(sentences.findIndex(mentions), 0);
  // A last sentence alone says too little.
  return sentences.slice(Math.min(first, Math.max(sentences.length - 2, 0))).join(" ");
}

function excerpt(html, stems, anchor) {
  const article = new DOMParser()
    .parseFromString(html, "text/html")
    .querySelector("article.bd-article");
  const verdicts = [...article.querySelectorAll(".verdict")];
  const claim = verdicts.find(({ id }) => anchor === `#${id}` || typed.includes(id));
  const text = claim ? verdictText(claim) : firstMention(article, stems);
  const summary = document.createElement("p");
  summary.className = "context";
  summary.textContent = text.length > 240 ? `${text.slice(0, 240)}…` : text;
  return summary;
}

let typed = [];

// The keyboard's micro sign becomes μ, and "lambda" marks λ too on the page that opens.
function improveSearch() {
  const parse = Search._parseQuery;
  Search.makeSearchSummary = excerpt;
  Search._parseQuery = (query) => {
    const parsed = parse(query.normalize("NFKC"));
    const marked = parsed[3];
    for (const word of [...marked]) {
      for (const [letter, name] of Object.entries(GREEK)) marked.add(word.replace(name, letter));
    }
    typed = [...marked];
    localStorage.setItem("sphinx_highlight_terms", typed.join(" "));
    return parsed;
  };
}

addEventListener("click", (event) => {
  const link = event.target.closest("a");
  link?.closest("dialog")?.close();
  // A phone would fit the picture's own page to the screen again.
  if (link?.matches(".figure-link") && innerWidth <= 600) {
    event.preventDefault();
    link.classList.toggle("enlarged");
  }
});
addEventListener("toggle", stackWideTables, true);
addEventListener("load", () => {
  stackWideTables();
  document.querySelector(":target")?.scrollIntoView();
});
// On the document, and so before Sphinx starts a search.
document.addEventListener("DOMContentLoaded", () => {
  // The article goes on changing width after the window has, while the sidebar slides.
  new ResizeObserver(stackWideTables).observe(document.querySelector(".bd-article-container"));
  if (typeof Search !== "undefined") improveSearch();
  // Sphinx marks no words where its search is loaded, and the theme loads that on every page.
  if (!location.pathname.endsWith("search.html")) SphinxHighlight.highlightSearchWords();
});
