// Steps through a refutation by its buttons, the arrow keys, Home and End.
function boardFigure(stem, picture) {
  const figure = document.querySelector("#board-figure").content.firstElementChild.cloneNode(true);
  figure.prepend(picture);
  for (const button of figure.querySelectorAll("[data-download]")) {
    button.dataset.download = stem + button.dataset.download;
    button.setAttribute("aria-label", `Download ${button.dataset.download}`);
  }
  figure.querySelector("code").prepend(stem);
  return figure;
}

function startStepper(stepper) {
  const frames = [...stepper.querySelectorAll("pre:not(.right)")];
  const moves = [...stepper.querySelectorAll(".move")];
  const [back, on] = [stepper.querySelector(".back"), stepper.querySelector(".on")];
  const pictures = stepper.appendChild(document.createElement("div"));
  const boards = (frame) => frame?.querySelector("span").textContent;
  let shown;

  const draw = () => {
    const [before, right] = [boards(frames[shown - 1]), frames[shown].nextElementSibling];
    const stem = `${stepper.dataset.stem}_move-${shown}`;
    const figure = (name, frame, title, colour) =>
      boardFigure(name, drawBoards(boards(frame), before, title, colour, pictures.clientWidth));
    const isMistake = moves[shown].matches(".mistake");
    const title = moves[shown].textContent + (isMistake ? " ✗" : "");
    pictures.replaceChildren(figure(stem, frames[shown], title, isMistake ? "wrong" : "plain"));
    if (right?.matches(".right")) {
      pictures.append(figure(`${stem}-right`, right, right.firstChild.textContent, "right"));
    }
  };
  const show = (wanted) => {
    // Focus would be lost with the pictures, and should not stay on a move that is left.
    const follows = pictures.contains(document.activeElement) || moves.includes(document.activeElement);
    shown = Math.max(0, Math.min(frames.length - 1, wanted));
    frames.forEach((frame, index) => (frame.hidden = index !== shown));
    moves.forEach((move, index) => {
      move.setAttribute("aria-current", index === shown);
      move.tabIndex = index === shown ? 0 : -1;
    });
    back.setAttribute("aria-disabled", shown === 0);
    on.setAttribute("aria-disabled", shown === frames.length - 1);
    if (follows) moves[shown].focus({ preventScroll: true });
    draw();
  };

  stepper.classList.add("drawn");
  pictures.className = "pictures";
  // Safari does not focus a button that is clicked.
  stepper.tabIndex = -1;
  moves.forEach((move, index) => move.addEventListener("click", () => show(index)));
  back.addEventListener("click", () => show(shown - 1));
  on.addEventListener("click", () => show(shown + 1));
  stepper.addEventListener("keydown", (event) => {
    const wanted = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: Infinity }[event.key];
    if (wanted !== undefined && !(event.altKey || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      show(wanted);
    }
  });
  show(frames.findIndex((frame) => !frame.hidden));
}
