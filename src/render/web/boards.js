// The boards of a position, with its moves on them and below them.

/**
 * @typedef {{name: string, label: string, board: number, places: number[]}} Move
 * @typedef {{name: string, rules: string[], result: string | null, svg: string, places: [string, number[]][]}} Board
 * @typedef {{margin: number, gain: number, result: number, distance: number | null}} Value
 *
 * @typedef {object} Known What has been found out about the moves, by their names.
 * @property {Map<string, Value | string>} values A text says why a move is out of reach.
 * @property {Map<string, number>} chances
 */

/** A board is enlarged, so that its pieces show between the values, while it stays within so many pixels. */
const [MOST_ZOOM, TALLEST] = [1.5, 480];

/**
 * An element. Strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<HTMLElementTagNameMap[Name]>} properties
 * @param {(Node | string)[]} children
 */
function make(name, properties, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

/** @param {number} number */
const signed = (number) => (number > 0 ? `+${number}` : String(number).replace("-", "−"));

/** @param {number} share */
const percent = (share) =>
  share < 0.005 ? "<1%" : share >= 0.995 && share < 1 - 1e-9 ? ">99%" : `${Math.round(100 * share)}%`;

/**
 * The quickest win comes first, and the slowest loss.
 * @param {Value} first
 * @param {Value} second
 */
const byMerit = (first, second) =>
  second.gain - first.gain || first.result * ((first.distance ?? 0) - (second.distance ?? 0));

/**
 * @param {Move[]} moves
 * @param {Known} known
 */
const valuesOf = (moves, known) =>
  moves.map((move) => known.values.get(move.name)).filter((value) => typeof value === "object");

/**
 * The best value among some moves, and the policy's chance of making one. Each is a tag and its words.
 * @param {Move[]} moves
 * @param {Known} known
 * @param {number} bestResult Among all the moves that have a value.
 * @returns {[HTMLElement, string][]}
 */
function tags(moves, known, bestResult) {
  const values = valuesOf(moves, known).sort(byMerit);
  const refusal = moves.map((move) => known.values.get(move.name)).find((value) => typeof value === "string");
  /** @type {[HTMLElement, string][]} */
  const found = [];
  if (values.length === moves.length) {
    const [{ gain, result, distance }] = values;
    const [letter, word] = [
      ["L", "loss"],
      ["D", "draw"],
      ["W", "win"],
    ][result + 1];
    const [margin, when] = [gain ? signed(gain) : "", distance ? ` in\u00a0${distance}` : ""];
    const tag = make("b", { className: `value ${word}` }, letter + margin, make("span", { className: "when" }, when));
    found.push([tag, `${word} ${margin}${when}`.trim()]);
  } else if (refusal) {
    found.push([make("b", { className: "value", title: refusal }, "?"), "out of reach"]);
  } else {
    found.push([make("b", { className: "value" }, "…"), "being solved"]);
  }
  const played = moves.filter((move) => known.chances.has(move.name));
  if (played.length) {
    const chance = percent(played.reduce((sum, move) => sum + (known.chances.get(move.name) ?? 0), 0));
    const isBlunder = valuesOf(played, known).some((value) => value.result < bestResult);
    const tag = make("b", { className: isBlunder ? "chance blunder" : "chance" }, isBlunder ? `✗${chance}` : chance);
    found.push([tag, `played ${chance}${isBlunder ? ", a blunder" : ""}`]);
  }
  return found;
}

/**
 * The places of a move that are still to be chosen, or null if it does not begin with those that are.
 * @param {Move} move
 * @param {number[]} chosen
 */
function rest(move, chosen) {
  return chosen.every((place, at) => move.places[at] === place) ? move.places.slice(chosen.length) : null;
}

/**
 * Lets the arrow keys go to the nearest button in their direction, so that Tab need stop only once.
 * @param {HTMLElement} group
 */
function rove(group) {
  group.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const [buttons, from] = [all(group, "button"), event.target];
    if (!way || !(from instanceof HTMLElement)) return;
    const here = from.getBoundingClientRect();
    const ahead = buttons.flatMap((button) => {
      const there = button.getBoundingClientRect();
      const [across, down] = [there.left - here.left, there.top - here.top];
      const along = across * way[0] + down * way[1];
      return along > 2 ? [{ button, cost: along + 3 * Math.abs(across * way[1] + down * way[0]) }] : [];
    });
    const nearest = ahead.sort((first, second) => first.cost - second.cost)[0]?.button;
    // With nothing that way, they go on in reading order, which reaches every button.
    (nearest ?? buttons[buttons.indexOf(from) + way[0] + way[1]])?.focus();
    event.preventDefault();
  });
  group.addEventListener("focusin", ({ target }) => {
    for (const button of all(group, "button")) button.tabIndex = button === target ? 0 : -1;
  });
}

/** One board, on which a move is made by choosing its places in turn, or from the list. */
class BoardPanel {
  /**
   * @param {Board} board
   * @param {Move[]} moves
   * @param {(name: string) => void} play
   */
  constructor(board, moves, play) {
    this.board = board;
    this.moves = moves;
    this.play = play;
    /** @type {(moves: Move[]) => [HTMLElement, string][]} */
    this.tags = () => [];
    /** @type {Map<HTMLElement, {words: string, label: string, moves: Move[]}>} */
    this.buttons = new Map();
    // The server's own drawing, whose text is escaped.
    this.picture = make("div", { className: "picture", innerHTML: board.svg, role: "group", ariaLabel: board.name });
    const [width, height] = sizeOf(/** @type {SVGSVGElement} */ (this.picture.firstElementChild));
    this.width = width;
    this.picture.style.width = `${width * Math.max(1, Math.min(MOST_ZOOM, TALLEST / height))}px`;
    this.list = make("div", { className: "list", role: "group", ariaLabel: `Moves on ${board.name}` });
    const title = make(
      "h2",
      {},
      make("span", { className: "game" }, board.name),
      board.result ? ` · ${board.result}` : "",
    );
    this.element = make("section", { className: "board" }, title, this.picture, this.list);
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.choose([]));
    rove(this.picture);
    rove(this.list);
    this.choose([]);
  }

  /** @param {number[]} chosen */
  choose(chosen) {
    const open = this.moves.filter((move) => rest(move, chosen));
    if (chosen.length && open.length === 1 && open[0].places.length === chosen.length) return this.play(open[0].name);
    const hadFocus = this.element.contains(document.activeElement);
    for (const button of this.buttons.keys()) button.remove();
    this.buttons.clear();
    this.board.places.forEach(([name, box], place) => {
      const next = open.filter((move) => move.places[chosen.length] === place);
      const begins = this.moves.some((move) => move.places[0] === place);
      if (!next.length && !begins && !chosen.includes(place)) return;
      const button = make("button", {
        className: next.length ? "place open" : "place",
        ariaPressed: String(chosen.includes(place)),
      });
      button.classList.toggle("piece", !chosen.length && next.some((move) => move.places.length > 1));
      const [left, top, width, height] = box.map((share) => `${100 * share}%`);
      Object.assign(button.style, { left, top, width, height });
      button.dataset.place = name;
      button.onclick = () =>
        this.choose(next.length ? [...chosen, place] : begins && !chosen.includes(place) ? [place] : []);
      this.buttons.set(this.picture.appendChild(button), { words: name, label: "", moves: next });
    });
    for (const move of open) {
      const button = make("button", { onclick: () => this.play(move.name) });
      button.dataset.move = move.name;
      this.buttons.set(this.list.appendChild(button), { words: move.label, label: move.label, moves: [move] });
    }
    const [place, listed] = [this.picture.querySelector(".open"), this.list.firstElementChild];
    for (const button of this.buttons.keys()) button.tabIndex = button === place || button === listed ? 0 : -1;
    this.label(this.tags);
    if (hadFocus) this.focus();
  }

  /** Gives whether it has a move to take the focus. */
  focus() {
    const [first] = all(this.element, "button[tabindex='0']");
    first?.focus({ preventScroll: true });
    return Boolean(first);
  }

  /** The tags that the board shows, as shapes to lay over its drawing in a figure. */
  drawTags() {
    const frame = this.picture.getBoundingClientRect();
    /** @type {(name: string, attributes: object, ...children: (Node | string)[]) => Element} */
    const shape = (name, attributes, ...children) => {
      const element = document.createElementNS("http://www.w3.org/2000/svg", name);
      for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
      element.append(...children);
      return element;
    };
    const shapes = all(this.picture, "b").flatMap((tag) => {
      const [{ left, top, width, height }, style] = [tag.getBoundingClientRect(), getComputedStyle(tag)];
      const [x, y, lines] = [left - frame.left, top - frame.top, Math.round(height / parseFloat(style.lineHeight))];
      const words = lines > 1 ? tag.innerText.split(" ") : [tag.innerText];
      const middles = words.map((_, at) => ({ x: x + width / 2, y: y + ((at + 0.78) * height) / lines }));
      return [
        shape("rect", { x, y, width, height, rx: 3, fill: style.backgroundColor }),
        ...words.map((text, at) => shape("text", { ...middles[at], fill: style.color }, text)),
      ];
    });
    const font = { "font-size": 10.5, "font-weight": "bold", "text-anchor": "middle" };
    return shape("g", { transform: `scale(${this.width / frame.width})`, ...font }, ...shapes);
  }

  /** @param {(moves: Move[]) => [HTMLElement, string][]} tags */
  label(tags) {
    this.tags = tags;
    for (const [button, { words, label, moves }] of this.buttons) {
      const found = moves.length ? tags(moves) : [];
      button.replaceChildren(label, ...found.map(([tag]) => tag));
      button.ariaLabel = [words, ...found.map(([, said]) => said)].join(", ");
    }
  }
}
