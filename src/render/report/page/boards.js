// Pictures of boards, from the lines of text that any game draws. What is not recognised as a
// grid, a row of tokens or a row of numbers stays text. A move is marked by what it changed.
const COLUMN = 15; // pixels for a column of text; a cell of a grid has two
const ROW = 30;
const LETTER = 7.9; // the width of a letter in the monospaced font
const INK = "#1a1a1a";
const PENS = { plain: "#0072b2", wrong: "#b34e00", right: "#007a59" };
const WASHES = { plain: "#cfe9f8", wrong: "#fbdcc4", right: "#c5eedd" };

function shape(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  element.append(...children);
  return element;
}

// Cuts lines where the first has a `joint` of this length and the others are blank.
function cut(lines, joint, length) {
  const rows = lines.map((line) => [...line]);
  const isBlank = (row, at) => row.slice(at, at + length).every((letter) => letter === " ");
  const parts = [];
  let start = 0;
  const take = (end) => parts.push(rows.map((row) => row.slice(start, end).join("").trimEnd()));
  rows[0].forEach((_, at) => {
    if (joint.test(rows[0].slice(at, at + 9).join("")) && rows.slice(1).every((row) => isBlank(row, at))) {
      take(at);
      start = at + length;
    }
  });
  take(Infinity);
  return parts;
}

// Each board's name, how it ended, and the marks of each term of a sum.
function readBoards(text) {
  return cut(text.split("\n"), /^ {4}[A-Z]+: /, 4).map(([name, ...lines]) => {
    while (lines.at(-1) === "") lines.pop();
    const result = /^(won by Player [12]|drawn|done)$/.test(lines.at(-1)) ? lines.pop() : "";
    return { name, result, terms: lines.length ? cut(lines, /^ \+ /, 3).map(readMarks) : [] };
  });
}

// Marks have a kind, a text, a row, and the column of their middle.
function readMarks(lines) {
  const words = lines.map((line) => [...line.matchAll(/\S+/g)]);
  const all = (row, pattern) => words[row]?.length > 0 && words[row].every(([word]) => pattern.test(word));
  const isGridRow = (row) => /^ *\d+( +\S)+$/.test(lines[row]) && words[row].length === words[0].length + 1;
  const isGrid = all(0, /^[a-z]{1,2}$/) && isGridRow(1);
  return lines.flatMap((line, row) => {
    const each = (found, kind) =>
      found.map(({ 0: text, index }, at) => ({ kind: kind(at), text, row, column: index + text.length - 0.5 }));
    if (isGrid && row === 0) return each(words[row], () => "label");
    if (isGrid && isGridRow(row)) return each(words[row], (at) => (at ? "cell" : "label"));
    if (all(row, /^o+$/)) return each([...line.matchAll(/o/g)], () => "token");
    if (all(row, /^#+$/)) return each([...line.matchAll(/#/g)], () => "square");
    const isPits = (row) => words[row]?.length > 1 && all(row, /^(\d+|\(\d+\))$/);
    if (isPits(row) && (isPits(row - 1) || isPits(row + 1))) return each(words[row], () => "pit");
    if (all(row, /^[a-z]{1,2}$/i) && (isPits(row - 1) || isPits(row + 1))) return each(words[row], () => "label");
    return line ? [{ kind: "text", text: line, row, column: 0 }] : [];
  });
}

// Adds `changed` to marks, and `was` to cells. Tokens that were taken come back as `taken`.
function compare(marks, earlier) {
  const place = (mark) => `${mark.kind} ${mark.row} ${mark.column}`;
  const [now, then] = [marks, earlier].map((list) => new Map(list.map((mark) => [place(mark), mark])));
  const isLoose = (mark) => mark.kind === "token" || mark.kind === "square";
  // Where heaps have shifted, the gaps would not show which tokens went.
  const shifted = marks.some((mark) => isLoose(mark) && !then.has(place(mark)));
  const compared = marks.map((mark) => {
    const was = then.get(place(mark))?.text;
    return { ...mark, was, changed: mark.kind !== "label" && !isLoose(mark) && was !== mark.text };
  });
  const taken = shifted ? [] : earlier.filter((mark) => isLoose(mark) && !now.has(place(mark)));
  const lowest = Math.max(-1, ...taken.map((mark) => mark.row));
  const below = compared.filter((mark) => mark.kind === "text" && mark.row > 0);
  const drop = Math.max(0, lowest + 1 - Math.min(...below.map((mark) => mark.row)));
  below.forEach((mark) => (mark.row += drop));
  return [...compared, ...taken.map((mark) => ({ ...mark, taken: true }))];
}

function write(text, x, y, attributes = {}) {
  return shape("text", { x, y: y + 4.5, style: "white-space:pre", ...attributes }, text);
}

// A wide letter takes two columns.
const textWidth = (text) => LETTER * [...text].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 2 : 1), 0);

function piece(symbol, x, y) {
  const disc = (fill, width) => shape("circle", { cx: x, cy: y, r: 9, fill, stroke: INK, "stroke-width": width });
  switch (symbol) {
    case ".": return "";
    case "X": return shape("path", { d: `M${x - 8} ${y - 8}l16 16m0-16l-16 16`, stroke: INK, "stroke-width": 3 });
    case "O": return disc("none", 3);
    case "W": return disc("#fff", 1.5);
    case "B": return disc(INK, 1.5);
    case "#": return shape("rect", { x: x - 11, y: y - 11, width: 22, height: 22, rx: 2, fill: "#5f5f5f" });
    // Figurines need the whole cell, and would be drawn as emoji without the selector.
    default: return symbol >= "♔" && symbol <= "♟"
      ? write(`${symbol}\ufe0e`, x, y + 4, { "text-anchor": "middle", "font-size": 26, "font-family": "DejaVu Sans,sans-serif" })
      : write(symbol, x, y, { "text-anchor": "middle", "font-weight": 700 });
  }
}

// The shapes of one mark around the point `x`, `y`.
function drawMark({ kind, text, was, changed, taken }, x, y, colour) {
  const marked = { class: "marked", fill: WASHES[colour], stroke: PENS[colour], "stroke-width": 2 };
  const style = changed ? marked : { fill: "#fff", stroke: "#999" };
  const loose = taken ? { ...marked, "stroke-width": 1.5, "stroke-dasharray": "3 2" } : { fill: "#5f5f5f" };
  const box = (left, width, height, attributes) =>
    shape("rect", { x: left, y: y - height / 2, width, height, rx: 2, ...attributes });
  const middle = { "text-anchor": "middle" };
  switch (kind) {
    case "cell": {
      const left = changed && text === "." && was ? shape("g", { opacity: 0.25 }, piece(was, x, y)) : "";
      return [box(x - 14, 28, 28, style), left, piece(text, x, y)];
    }
    case "token": return [shape("circle", { cx: x, cy: y, r: 6, ...loose })];
    case "square": return [box(x - 6.5, 13, 13, loose)];
    case "pit": return [box(x - 19, 38, 26, { ...style, rx: text[0] === "(" ? 2 : 13 }), write(text.replace(/[()]/g, ""), x, y, middle)];
    case "label": return [write(text, x, y, { ...middle, fill: "#5f5f5f" })];
    default: return [changed ? box(x, textWidth(text) + 8, 22, marked) : "", write(text, x + 4, y)];
  }
}

// A block has a `width`, a `height` and its `shapes`.
function termBlock(marks, colour) {
  const isLow = (row) => marks.some((mark) => mark.row === row && ["token", "square"].includes(mark.kind));
  const tops = [0];
  const rows = Math.max(0, ...marks.map((mark) => mark.row + 1));
  for (let row = 0; row < rows; row++) tops.push(tops[row] + (isLow(row) ? COLUMN : ROW));
  const x = (mark) => mark.column * COLUMN;
  const right = (mark) => (mark.kind === "text" ? textWidth(mark.text) + 8 : x(mark) + 20);
  const shapes = marks.flatMap((mark) => drawMark(mark, x(mark), (tops[mark.row] + tops[mark.row + 1]) / 2, colour));
  return { width: Math.max(0, ...marks.map(right)), height: tops[rows], shapes };
}

function textBlock(text, room, attributes) {
  const letters = Math.max(8, Math.floor(room / LETTER) - 1);
  const lines = text.match(new RegExp(`.{1,${letters}}(?= |$)|\\S{1,${letters}}`, "gu"))?.map((line) => line.trim()) ?? [];
  const shapes = lines.map((line, row) => write(line, 0, 10 + 20 * row, attributes));
  return { width: Math.max(0, ...lines.map(textWidth)), height: 20 * lines.length, shapes };
}

// Sets blocks side by side, in rows no wider than `room`.
function flow(blocks, room, gap) {
  let [x, y, width, height] = [0, 0, 0, 0];
  const shapes = blocks.filter((block) => block.height).map((block) => {
    if (x > 0 && x + block.width > room) [x, y] = [0, height + gap / 2];
    const placed = shape("g", { transform: `translate(${x} ${y})` }, ...block.shapes);
    [width, height] = [Math.max(width, x + block.width), Math.max(height, y + block.height)];
    x += block.width + gap;
    return placed;
  });
  return { width, height, shapes };
}

// `text` as an SVG about `width` wide, with the changes since `before` marked in `colour`.
function drawBoards(text, before, title, colour, width) {
  const [margin, earlier] = [10, before === undefined ? [] : readBoards(before)];
  const room = Math.max(200, Math.min(width, 720) - 2 * margin - 2);
  const stack = (blocks) => flow(blocks, 0, 8);
  const boards = readBoards(text).map(({ name, result, terms }, board) => {
    const blocks = terms.flatMap((marks, term) => {
      const then = earlier[board]?.terms[term];
      const block = termBlock(then ? compare(marks, then) : marks, colour);
      return term ? [textBlock("+", room), block] : [block];
    });
    return stack([textBlock(name, room), flow(blocks, room, 10), textBlock(result, room, { "font-weight": 700 })]);
  });
  const whole = stack([textBlock(title, room, { fill: PENS[colour], "font-weight": 700 }), flow(boards, room, 24)]);
  const size = { width: Math.ceil(whole.width) + 2 * margin, height: whole.height + 2 * margin };
  const font = { "font-family": "DejaVu Sans Mono,Menlo,Consolas,monospace", "font-size": 13, fill: INK };
  return shape(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}`, ...font, role: "img", "aria-label": `${title}\n${text}` },
    shape("rect", { ...size, fill: "#fff" }),
    shape("g", { transform: `translate(${margin} ${margin})` }, ...whole.shapes),
  );
}
