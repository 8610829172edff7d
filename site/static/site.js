const NOT_PROSE = ".run-it, .cell, .highlight, style";

function stackWideTables() {
  for (const table of document.querySelectorAll(".bd-article table")) {
    table.classList.remove("stacked");
    const holder = table.parentElement;
    table.classList.toggle("stacked", Math.max(table.scrollWidth, holder.scrollWidth) > holder.clientWidth + 1);
  }
}

function showFrame(slider) {
  const panel = slider.closest(".panel");
  panel.querySelector("output").value = JSON.parse(slider.dataset.values)[slider.value];
  panel.querySelectorAll(".frame").forEach((frame, place) => (frame.hidden = place != slider.value));
  stackWideTables();
}

// Sphinx would quote a page's menus and code, and cannot find "lambda" in a text that writes λ.
function excerpt(html, words) {
  const article = new DOMParser().parseFromString(html, "text/html").querySelector("article.bd-article");
  article.querySelectorAll(NOT_PROSE).forEach((each) => each.remove());
  const blocks = [...article.querySelectorAll("p:not(table p)"), ...article.querySelectorAll("tbody tr")];
  const passages = blocks.map((each) => each.textContent.replace(/\s+/g, " ").trim());
  const spelled = (text) => [...text.toLowerCase()].map((letter) => GREEK[letter] ?? letter).join("");
  const mentions = (text) => [...words].some((word) => spelled(text).includes(spelled(word)));
  const passage = passages.find(mentions) ?? passages[0] ?? "";
  const sentences = passage.split(/(?<=[.?]) /);
  const text = sentences.slice(Math.max(sentences.findIndex(mentions), 0)).join(" ");
  const summary = document.createElement("p");
  summary.className = "context";
  summary.textContent = text.length > 240 ? `${text.slice(0, 240)}…` : text;
  return summary;
}

addEventListener("toggle", stackWideTables, true);
addEventListener("load", () => {
  stackWideTables();
  document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
});
addEventListener("DOMContentLoaded", () => {
  // The article goes on changing width after the window has, while the sidebar slides.
  new ResizeObserver(stackWideTables).observe(document.querySelector(".bd-article-container"));
  for (const slider of document.querySelectorAll(".panel input")) {
    slider.addEventListener("input", () => showFrame(slider));
    showFrame(slider);
  }
  if (typeof Search !== "undefined") Search.makeSearchSummary = excerpt;
});
