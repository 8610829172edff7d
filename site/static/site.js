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

addEventListener("resize", stackWideTables);
addEventListener("toggle", stackWideTables, true);
addEventListener("load", () => {
  stackWideTables();
  document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
});
addEventListener("DOMContentLoaded", () => {
  for (const slider of document.querySelectorAll(".panel input")) {
    slider.addEventListener("input", () => showFrame(slider));
    showFrame(slider);
  }
  // Sphinx takes a search's excerpt from a page's main part, which in this theme begins with its menus.
  if (typeof Search !== "undefined") {
    Search.htmlToText = (html) => {
      const article = new DOMParser().parseFromString(html, "text/html").querySelector("article.bd-article");
      article.querySelectorAll(".headerlink, .run-it, style").forEach((each) => each.remove());
      return article.textContent;
    };
  }
});
