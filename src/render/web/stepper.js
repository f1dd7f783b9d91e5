// A list of moves to step through, by its buttons, the arrow keys, Home and End.

/**
 * The one element in `part` that matches.
 * @param {ParentNode} part
 * @param {string} selector
 */
function one(part, selector) {
  const found = part.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @param {ParentNode} part
 * @param {string} selector
 */
function all(part, selector) {
  return [...part.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

/**
 * Shows which move of the list in `part` is the present one. The start is move 0.
 * @param {HTMLElement} part
 * @param {number} shown
 * @param {boolean} takesFocus
 */
function markMove(part, shown, takesFocus) {
  const [row, moves] = [one(part, ".moves"), all(part, ".move")];
  moves.forEach((move, index) => {
    move.ariaCurrent = String(index === shown);
    move.tabIndex = index === shown ? 0 : -1;
  });
  one(part, ".back").ariaDisabled = String(shown === 0);
  one(part, ".on").ariaDisabled = String(shown === moves.length - 1);
  row.scrollLeft = moves[shown].offsetLeft - (row.clientWidth - moves[shown].offsetWidth) / 2;
  if (takesFocus) moves[shown].focus({ preventScroll: true });
}

/**
 * Calls `show` with each move that is chosen in `part`.
 * @param {HTMLElement} part
 * @param {(index: number) => void} show
 */
function stepThrough(part, show) {
  /** @param {(shown: number, moves: HTMLElement[]) => number | undefined} choose */
  const go = (choose) => {
    const moves = all(part, ".move");
    const wanted = choose(moves.indexOf(one(part, ".move[aria-current=true]")), moves);
    if (wanted !== undefined) show(Math.max(0, Math.min(moves.length - 1, wanted)));
    return wanted !== undefined;
  };
  // Safari does not focus a button that is clicked.
  part.tabIndex = -1;
  part.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    if (target.matches(".move")) go((_, moves) => moves.indexOf(target));
    else if (target.matches(".back, .on")) go((shown) => shown + (target.matches(".on") ? 1 : -1));
  });
  part.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (go((shown) => ({ ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: Infinity })[event.key])) {
      event.preventDefault();
    }
  });
}
