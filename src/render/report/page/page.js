// Parts are unpacked and drawn when they are first shown, so that a long page opens at once.
/** A plot shrinks to no less than this share of its size, where its labels are 9 pixels tall. */
const LEAST_SCALE = 0.8;
/** @type {WeakMap<HTMLElement, Promise<void>>} */
const unpacked = new WeakMap();

/** @param {Element} element */
const isShown = (element) => !element.closest("details:not([open])");

/** @param {HTMLElement} holder */
async function unpack(holder) {
  const bytes = Uint8Array.from(atob(holder.dataset.packed ?? ""), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  // The markup is this program's own, and its text was escaped before it was packed.
  holder.outerHTML = await new Response(stream).text();
}

/** @param {ParentNode} part */
async function reveal(part) {
  const holders = all(part, "[data-packed]").filter(isShown);
  for (const holder of holders) if (!unpacked.has(holder)) unpacked.set(holder, unpack(holder));
  await Promise.all(holders.map((holder) => unpacked.get(holder)));
  all(part, ".stepper:not(.drawn):has(.drawings > svg)").filter(isShown).forEach(startStepper);
  fitPlots(part);
}

/**
 * @param {string} stem
 * @param {Node} picture
 */
function boardFigure(stem, picture) {
  const template = /** @type {HTMLTemplateElement} */ (one(document, "#board-figure"));
  const figure = one(document.importNode(template.content, true), "figure");
  figure.prepend(picture.cloneNode(true));
  for (const button of all(figure, "[data-download]")) {
    button.dataset.download = stem + button.dataset.download;
    button.ariaLabel = `Download ${button.dataset.download}`;
  }
  one(figure, "code").prepend(stem);
  return figure;
}

/** @param {HTMLElement} stepper */
function startStepper(stepper) {
  const [frames, drawings] = [all(stepper, "pre:not(.right)"), [...one(stepper, ".drawings").children]];
  const pictures = stepper.appendChild(document.createElement("div"));
  one(stepper, ".drawings").remove();
  /** @param {number} shown */
  const show = (shown) => {
    // Focus would be lost with the pictures, and should not stay on a move that is left.
    markMove(
      stepper,
      shown,
      [pictures, one(stepper, ".moves")].some((it) => it.contains(document.activeElement)),
    );
    frames.forEach((frame, index) => {
      frame.hidden = index !== shown;
    });
    const stem = `${stepper.dataset.stem}_move-${shown}`;
    pictures.replaceChildren(boardFigure(stem, drawings[shown]));
    if (frames[shown].nextElementSibling?.matches(".right"))
      pictures.append(boardFigure(`${stem}-right`, drawings[frames.length]));
  };
  stepper.classList.add("drawn");
  pictures.className = "pictures";
  stepThrough(stepper, show);
  show(frames.findIndex((frame) => !frame.hidden));
}

/** @param {string} hash */
function openTarget(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target?.hidden) target.hidden = false;
  if (target instanceof HTMLDetailsElement) target.open = true;
}

// By the room that each table has, as long names can make one too wide for any screen.
function fitTables() {
  const tables = all(document, "table").filter(isShown);
  const narrow = matchMedia("(max-width: 720px)").matches;
  for (const table of tables) table.classList.remove("stacked");
  const wide = tables.filter((table) => narrow || table.offsetWidth > (table.parentElement?.clientWidth ?? 0));
  for (const table of wide) table.classList.add("stacked");
}

/** @param {ParentNode} part */
function fitPlots(part) {
  const plots = all(part, ".plot").filter(isShown);
  const rooms = plots.map((plot) => plot.clientWidth);
  plots.forEach((plot, at) => {
    const least = LEAST_SCALE * Number(plot.querySelector("svg")?.getAttribute("width"));
    plot.style.setProperty("--least", `${least}px`);
    one(plot.parentNode ?? plot, ".fit").hidden = least <= rooms[at];
  });
}

// Leaves the games and claims that have every word of the filter, and the verdict that is chosen.
function filter() {
  const box = document.querySelector("#filter");
  const words = box instanceof HTMLInputElement ? box.value.toLowerCase().split(/\s+/) : [];
  const verdict = document.querySelector(".only[aria-pressed=true]")?.textContent;
  for (const row of all(document, "details.row, .claims tr[id]")) {
    const [text, tag] = [
      (row.querySelector("summary") ?? row).textContent.toLowerCase(),
      row.querySelector(":scope > td .tag"),
    ];
    row.hidden = !words.every((word) => text.includes(word)) || Boolean(verdict && tag && tag.textContent !== verdict);
    if (!row.hidden && words.some(Boolean)) row.parentElement?.closest("details.more")?.setAttribute("open", "");
  }
  limitTabStops();
}

// Tab stops at one of the closed rows of a list, and the arrow keys go from row to row.
function limitTabStops() {
  for (const row of all(document, "details.row")) {
    let before = row.previousElementSibling;
    while (before instanceof HTMLElement && before.hidden) before = before.previousElementSibling;
    one(row, "summary").tabIndex = row.hasAttribute("open") || !before?.matches("details.row") ? 0 : -1;
  }
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!(target instanceof HTMLElement && target.matches(".row > summary"))) return;
  const rows = all(target.closest("section") ?? document, ".row:not([hidden]) > summary");
  const shown = rows.filter((row) => row.parentElement?.parentElement && isShown(row.parentElement.parentElement));
  const at = shown.indexOf(target);
  const wanted = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: shown.length - 1 }[key];
  if (wanted === undefined) return;
  event.preventDefault();
  shown[wanted]?.focus();
});
document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.matches("[data-download]")) {
    await reveal(target.closest("figure, .file") ?? target);
    await download(target);
  } else if (target.matches(".copy")) {
    await copy(target);
  } else if (target.matches(".fit")) {
    target.ariaPressed = String(target.closest("figure")?.classList.toggle("whole-plot"));
  } else if (target.matches(".only")) {
    for (const button of all(document, ".only"))
      button.ariaPressed = String(button === target && button.ariaPressed !== "true");
    filter();
  } else if (target instanceof HTMLAnchorElement) {
    openTarget(target.hash);
  }
});
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    reveal(target);
    if (target.matches(".row[open]")) one(target, "summary").tabIndex = 0;
    if (target.querySelector("table")) fitTables();
  },
  true,
);
document.addEventListener("input", filter);
addEventListener("hashchange", () => openTarget(location.hash));
addEventListener("resize", () => {
  fitTables();
  fitPlots(document);
});
for (const control of all(document, "#filter, #verdicts")) control.hidden = false;
openTarget(location.hash);
reveal(document);
fitTables();
limitTabStops();
