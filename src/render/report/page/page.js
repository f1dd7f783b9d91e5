// Parts are unpacked and drawn when they are first shown, so that a long page opens at once.
const isShown = (element) => !element.closest("details:not([open])");

async function unpack(holder) {
  const bytes = Uint8Array.from(atob(holder.dataset.packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  // The markup is this program's own, and its text was escaped before it was packed.
  holder.outerHTML = await new Response(stream).text();
}

function reveal(part) {
  const shown = (selector) => [...part.querySelectorAll(selector)].filter(isShown);
  shown(".stepper:not(.drawn)").forEach(startStepper);
  return Promise.all(shown("[data-packed]").map((holder) => (holder.done ??= unpack(holder))));
}

function openTarget(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target?.matches("details")) target.open = true;
}

// By the room that each table has, as long names can make one too wide for any screen.
function fitTables() {
  const tables = [...document.querySelectorAll("table")].filter(isShown);
  const narrow = matchMedia("(max-width: 720px)").matches;
  tables.forEach((table) => table.classList.remove("stacked"));
  const wide = tables.filter((table) => narrow || table.offsetWidth > table.parentNode.clientWidth);
  wide.forEach((table) => table.classList.add("stacked"));
}

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-download]")) {
    await reveal(target.closest("figure, .file"));
    await download(target);
  } else if (target.matches(".copy")) {
    await copy(target);
  } else if (target.matches(".enlarge")) {
    const enlarged = target.closest("figure").classList.toggle("enlarged");
    target.setAttribute("aria-pressed", enlarged);
  } else if (target.matches("a")) {
    openTarget(target.hash);
  }
});
document.addEventListener(
  "toggle",
  ({ target }) => {
    reveal(target);
    if (target.querySelector("table")) fitTables();
  },
  true,
);
addEventListener("hashchange", () => openTarget(location.hash));
addEventListener("resize", fitTables);
openTarget(location.hash);
reveal(document);
fitTables();
