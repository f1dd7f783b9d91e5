// The explorer's page. All of its state is in its address, after the #.

/**
 * @typedef {object} State
 * @property {string} game
 * @property {string[]} line The moves, which may go on beyond the position that is shown.
 * @property {number} at How many of them have been made.
 * @property {number | null} policy
 * @property {string} against "person", "perfect" or "policy".
 * @property {number} seat
 * @property {boolean} values
 * @property {number} round Counts the new games, so that the opponent varies its moves.
 * @property {number[]} mistakes Of the policy, by their index in the line.
 *
 * @typedef {object} View
 * @property {string} position
 * @property {number | null} player
 * @property {number | null} skipped
 * @property {number} lead
 * @property {string | null} outcome
 * @property {[string, number][]} line
 * @property {Board[]} boards
 * @property {Move[]} moves
 * @property {boolean} has_more_moves
 * @property {string} command
 * @property {string} figure
 *
 * @typedef {object} Menu
 * @property {string | null} game
 * @property {{example: string, rules: string}[]} catalogue
 * @property {string[]} paper
 * @property {{game: string, name: string}[]} policies
 */

/** The seconds for all the open moves together, and then for each alone. The server has the last word. */
const SECONDS = { together: [0.08, 0.5, 3], alone: [6, 1e6] };
/** No question is begun about a position after so many milliseconds. */
const PATIENCE = 150_000;
/** An opponent that has moved so often running waits to be asked. */
const MOST_REPLIES = 200;

/** @param {string} id */
const part = (id) => one(document, `#${id}`);
/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (part(id));

/**
 * @param {string} what
 * @param {object} question
 * @param {AbortSignal} [signal]
 */
async function ask(what, question, signal) {
  const response = await fetch(`/api/${what}`, { method: "POST", body: JSON.stringify(question), signal }).catch(
    (error) => {
      throw signal?.aborted ? error : new Error("The explorer has stopped. Start it again, and reload this page.");
    },
  );
  const answer = await response.json();
  signal?.throwIfAborted();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {unknown} error */
function report(error) {
  if (error instanceof Error && error.name !== "AbortError") part("message").textContent = error.message;
}

class Page {
  /** @param {Menu} menu */
  constructor(menu) {
    this.menu = menu;
    this.state = this.fresh("");
    /** @type {View | null} */
    this.view = null;
    /** @type {BoardPanel[]} */
    this.panels = [];
    /** The questions about the position that is shown. */
    this.asking = new AbortController();
  }

  /**
   * @param {string} game
   * @returns {State}
   */
  fresh(game) {
    const first = this.menu.policies.findIndex((policy) => policy.game === game);
    const policy = first < 0 ? null : first;
    return { game, line: [], at: 0, policy, against: "person", seat: 1, values: true, round: 0, mistakes: [] };
  }

  /** @param {State} state */
  addressOf({ line, mistakes, ...rest }) {
    const usual = new Map(Object.entries({ ...this.fresh(rest.game), game: null, at: line.length }));
    const pairs = Object.entries(rest).filter(([key, value]) => value !== usual.get(key));
    const lists = [...line.map((name) => ["move", name]), ...mistakes.map((at) => ["mistake", at])];
    return `#${new URLSearchParams([...pairs, ...lists].map((pair) => pair.map(String)))}`;
  }

  /** Shows what the address says. */
  async load() {
    const address = new URLSearchParams(location.hash.slice(1));
    const game = address.get("game") ?? (location.hash ? null : this.menu.game);
    if (game === null) return this.showMenu();
    const [usual, line] = [this.fresh(game), address.getAll("move")];
    /** @type {(key: string, otherwise: number) => number} */
    const number = (key, otherwise) =>
      /^\d{1,9}$/.test(address.get(key) ?? "") ? Number(address.get(key)) : otherwise;
    const policy = this.menu.policies[number("policy", -1)]?.game === game ? number("policy", 0) : usual.policy;
    const against =
      ["perfect", policy === null ? "" : "policy"].find((it) => it === address.get("against")) || "person";
    const [at, seat] = [Math.min(number("at", line.length), line.length), number("seat", 1) === 2 ? 2 : 1];
    const [values, mistakes] = [address.get("values") !== "false", address.getAll("mistake").map(Number)];
    field("game").value = game;
    const isShown = await this.go({
      game,
      line,
      at,
      policy,
      against,
      seat,
      values,
      round: number("round", 0),
      mistakes,
    });
    if (!isShown && !this.view) part("menu").hidden = false;
  }

  showMenu() {
    this.asking.abort();
    [part("menu").hidden, part("play").hidden, this.view] = [false, true, null];
  }

  /**
   * Goes to another state, unless the server refuses it. Gives whether it did.
   * @param {Partial<State>} change
   * @param {number} [replies] How often the opponent has just moved running.
   */
  async go(change, replies = 0) {
    const state = { ...this.state, ...change };
    this.asking.abort();
    this.asking = new AbortController();
    const [{ signal }, question] = [this.asking, { game: state.game, moves: state.line.slice(0, state.at) }];
    try {
      /** @type {View} */
      const view = await ask("position", question, signal);
      state.line = [...view.line.map(([name]) => name), ...state.line.slice(state.at)];
      const isNew = state.game !== this.state.game && location.hash !== this.addressOf(state) && location.hash;
      history[isNew ? "pushState" : "replaceState"](null, "", this.addressOf(state));
      [this.state, this.view, part("message").textContent] = [state, view, ""];
      const waits = this.isOpponents() && (state.at < state.line.length || replies >= MOST_REPLIES);
      this.show(view, waits);
      if (this.isOpponents() && !waits) this.reply(signal, replies);
      else this.examine(view, signal).catch(report);
      return true;
    } catch (error) {
      // The position that is still shown goes on being solved.
      if (!signal.aborted && this.view) this.examine(this.view, signal).catch(report);
      report(error);
      return false;
    }
  }

  question() {
    return { game: this.state.game, moves: this.state.line.slice(0, this.state.at) };
  }

  isOpponents() {
    return this.state.against !== "person" && this.view?.player === 3 - this.state.seat;
  }

  /**
   * @param {string} name
   * @param {number} [replies]
   */
  play(name, replies) {
    const { line, at, mistakes } = this.state;
    if (line[at] === name && this.state.against === "person") return this.go({ at: at + 1 });
    return this.go(
      { line: [...line.slice(0, at), name], at: at + 1, mistakes: mistakes.filter((it) => it < at) },
      replies,
    );
  }

  /** Takes back a person's last move, and the replies to it. */
  undo() {
    const { line, against, seat, mistakes } = this.state;
    const at = this.view?.line.findLastIndex(([, player]) => against === "person" || player === seat) ?? -1;
    if (at >= 0) this.go({ line: line.slice(0, at), at, mistakes: mistakes.filter((it) => it < at) });
  }

  /**
   * @param {AbortSignal} signal
   * @param {number} replies
   */
  async reply(signal, replies) {
    const { against, policy, round } = this.state;
    try {
      const name = await ask(
        "reply",
        { ...this.question(), policy: against === "policy" ? policy : null, round },
        signal,
      );
      await this.play(name, replies + 1);
    } catch (error) {
      if (!signal.aborted && this.view) this.show(this.view, true);
      report(error);
    }
  }

  /**
   * Goes to the game that beats the policy, or to the next mistake in it.
   * @param {boolean} isOnward
   */
  async showDefeat(isOnward) {
    const { game, policy, mistakes, at } = this.state;
    if (isOnward && mistakes.length)
      return this.go({ at: mistakes.find((it) => it > at) ?? mistakes[0], values: true });
    part("opinion").textContent = "Looking for a game that beats it…";
    /** @type {{verdict: string, seat: number | null, moves: string[], mistakes: number[]}} */
    const found = await ask("defeat", { game, policy }, this.asking.signal);
    if (found.seat) {
      return this.go({
        line: found.moves,
        at: found.mistakes[0] ?? 0,
        mistakes: found.mistakes,
        against: "person",
        values: true,
      });
    }
    part("opinion").textContent =
      found.verdict === "sound"
        ? "It is sound: no game beats it."
        : `No game that beats it was found; its verdict is ${found.verdict}.`;
  }

  /**
   * @param {View} view
   * @param {boolean} waits Whether the opponent is to move, and has not been asked.
   */
  show(view, waits) {
    const { state } = this;
    const [focused, isInLine] = [
      this.panels.findIndex((it) => it.element.contains(document.activeElement)),
      one(part("line"), ".moves").contains(document.activeElement),
    ];
    const isThinking = this.isOpponents() && !waits;
    [part("menu").hidden, part("play").hidden, part("answer").hidden] = [true, false, !waits];
    document.title = `${state.game}: cgames explore`;
    const turn = view.player
      ? `Player ${view.player} ${isThinking ? "is thinking…" : "to move."}`
      : `Game over: ${view.outcome}.`;
    const score =
      view.boards.length > 1 || !view.player ? ` ${view.player ? "Lead" : "Margin"} ${signed(view.lead)}.` : "";
    const skip = view.skipped ? ` Player ${view.skipped} has no move, and skips.` : "";
    const more = view.has_more_moves ? " Not all of its moves are listed: type any other below." : "";
    part("status").replaceChildren(
      make("b", {}, turn),
      score + skip + more,
      make("span", { id: "truth", className: "quiet" }),
    );
    part("status").dataset.position = view.position;

    /** @param {number} board */
    const movesOn = (board) => (isThinking ? [] : view.moves.filter((move) => move.board === board));
    this.panels = view.boards.map((board, at) => new BoardPanel(board, movesOn(at), (name) => this.play(name)));
    part("boards").replaceChildren(...this.panels.map((panel) => panel.element));
    // The focus stays with the boards, through the opponent's turn too.
    if (focused >= 0 || document.activeElement === part("boards")) {
      if (![...this.panels.slice(Math.max(focused, 0)), ...this.panels].some((panel) => panel.focus()))
        part("boards").focus();
    }

    const labels = ["start", ...state.line.map((name, at) => `${at + 1}. ${name}`)];
    const buttons = labels.map((label, at) =>
      make("button", { className: state.mistakes.includes(at - 1) ? "move mistake" : "move" }, label),
    );
    one(part("line"), ".moves").replaceChildren(...buttons);
    markMove(part("line"), state.at, isInLine);

    const policies = this.menu.policies.flatMap(({ game, name }, at) =>
      game === state.game ? [make("option", { value: String(at) }, name)] : [],
    );
    if (part("policy").dataset.game !== state.game) part("policy").replaceChildren(...policies);
    part("policy").dataset.game = state.game;
    part("learner").hidden = one(document, "[value=policy]").hidden = !policies.length;
    for (const key of /** @type {const} */ (["game", "against", "seat", "policy"]))
      field(key).value = String(state[key]);
    [field("values").checked, part("key").hidden, field("seat").disabled] = [
      state.values,
      !state.values,
      state.against === "person",
    ];
    part("undo").ariaDisabled = String(state.at === 0);
    const rules = view.boards.flatMap(({ name, rules }) => [
      make("dt", { className: "game" }, name),
      make("dd", {}, rules.join(" ")),
    ]);
    part("rules").replaceChildren(...rules);
    [part("command").textContent, part("opinion").textContent] = [view.command, ""];
  }

  /**
   * Saves the position as a figure, with the values and chances that are shown.
   * @param {HTMLElement} button
   */
  save(button) {
    part("figure").innerHTML = this.view?.figure ?? "";
    for (const [at, board] of [...part("figure").querySelectorAll("g[transform]")].entries())
      board.append(this.panels[at].drawTags());
    return download(button);
  }

  /**
   * Fills in the values of the moves and the policy's chances, as they come.
   * @param {View} view
   * @param {AbortSignal} signal
   */
  async examine(view, signal) {
    if (!this.state.values || !view.moves.length) return;
    /** @type {Known} */
    const known = { values: new Map(), chances: new Map() };
    const [question, began, { policy }] = [this.question(), performance.now(), this.state];
    const open = () => view.moves.map((move) => move.name).filter((name) => !known.values.has(name));
    const label = () => {
      const values = valuesOf(view.moves, known).sort(byMerit);
      for (const panel of this.panels) panel.label((moves) => tags(moves, known, values[0]?.result ?? -1));
      const [refusal] = [...known.values.values()].filter((value) => typeof value === "string");
      const margin = values.length === view.moves.length && !view.has_more_moves ? values[0].margin : null;
      const winner = margin ? `Player ${margin > 0 ? 1 : 2} wins by ${Math.abs(margin)}` : "it is a draw";
      part("truth").textContent =
        margin !== null ? ` With best play ${winner}.` : refusal ? ` Moves with ? are out of reach: ${refusal}` : "";
    };
    label();
    if (policy !== null) {
      ask("chances", { ...question, policy }, signal).then(
        (/** @type {{moves: [string, number][], value: number | null} | null} */ found) => {
          known.chances = new Map(found?.moves);
          const value = found?.value ?? null;
          const expects =
            value === null ? "" : `It expects ${signed(Number(value.toFixed(2)))} for the mover, from −1 to +1.`;
          part("opinion").textContent = found ? expects : "It does not play this seat.";
          label();
        },
        report,
      );
    }
    /** @type {Map<string, string>} */
    const refusals = new Map();
    /** @type {(wanted: string[], seconds: number) => Promise<void>} */
    const solve = async (wanted, seconds) => {
      if (!wanted.length || performance.now() - began > PATIENCE) return;
      /** @type {(Value | string)[]} */
      const found = await ask("values", { ...question, wanted, seconds }, signal).catch((error) => {
        signal.throwIfAborted();
        return wanted.map(() => error.message);
      });
      found.forEach((value, at) => {
        if (typeof value === "string") refusals.set(wanted[at], value);
        else known.values.set(wanted[at], value);
      });
      label();
    };
    for (const seconds of SECONDS.together) await solve(open(), seconds);
    for (const seconds of SECONDS.alone) for (const name of open()) await solve([name], seconds);
    for (const name of open()) known.values.set(name, refusals.get(name) ?? "");
    label();
  }
}

/** @param {Page} page */
function fillMenu(page) {
  const { menu } = page;
  /** @param {string} game */
  const link = (game) => make("a", { className: "game", href: page.addressOf(page.fresh(game)) }, game);
  const own = new Set([...(menu.game === null ? [] : [menu.game]), ...menu.policies.map((policy) => policy.game)]);
  part("learned").hidden = !own.size;
  one(part("learned"), "h2").textContent = menu.game === null ? "The games of this run" : "Your game";
  one(part("learned"), "ul").append(...[...own].map((game) => make("li", {}, link(game))));
  one(part("paper"), "ul").append(...menu.paper.map((game) => make("li", {}, link(game))));
  one(part("catalogue"), "dl").append(
    ...menu.catalogue.flatMap(({ example, rules }) => [make("dt", {}, link(example)), make("dd", {}, rules)]),
  );
}

/** @param {Page} page */
function listen(page) {
  const anew = () => ({ line: [], at: 0, mistakes: [], round: page.state.round + 1 });
  part("boards").tabIndex = -1;
  stepThrough(part("line"), (at) => page.go({ at }));
  part("choose").onsubmit = (event) => {
    event.preventDefault();
    page.go({ ...page.fresh(field("game").value.trim()), values: page.state.values });
  };
  part("type").onsubmit = async (event) => {
    event.preventDefault();
    if (await page.play(field("typed").value)) field("typed").value = "";
  };
  part("undo").onclick = () => page.undo();
  part("restart").onclick = () => page.go(anew());
  part("answer").onclick = () => page.go({ line: page.question().moves, mistakes: [] });
  part("against").onchange = () => page.go({ against: field("against").value });
  part("seat").onchange = () => page.go({ seat: Number(field("seat").value) });
  part("policy").onchange = () => page.go({ policy: Number(field("policy").value), mistakes: [] });
  part("values").onchange = () => page.go({ values: field("values").checked });
  part("defeat").onclick = () => page.showDefeat(false).catch(report);
  part("mistake").onclick = () => page.showDefeat(true).catch(report);
  for (const button of all(document, "[data-download]")) button.onclick = () => page.save(button).catch(report);
  for (const button of all(document, ".copy")) button.onclick = () => copy(button);
  addEventListener("hashchange", () => page.load());
}

ask("menu", {})
  .then((menu) => {
    const page = new Page(menu);
    fillMenu(page);
    listen(page);
    return page.load();
  })
  .catch(report);
