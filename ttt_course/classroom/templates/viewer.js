// Steps through the games of a contest. Names and messages are only ever set as text.
const $ = (id) => document.getElementById(id);
const { columns, pictures, games } = JSON.parse($("data").textContent);
let step = 0;

function listGames(player) {
  $("player").value = player;
  const own = [...games.entries()].filter(([, [x, o]]) => x === player || o === player);
  $("game").replaceChildren(
    ...own.map(([i, [x, o, , , ending]]) => new Option(`${x} (X) v ${o} (O): ${ending}`, i)),
  );
}

function drawn(picture, before) {
  const board = document.createElement(columns ? "div" : "pre");
  if (!columns) return Object.assign(board, { textContent: picture });
  board.className = "board";
  board.style.cssText = `--columns: ${columns}; grid-template-columns: repeat(${columns}, 1fr)`;
  [...picture].forEach((mark, cell) => {
    const square = board.appendChild(document.createElement("span"));
    square.textContent = mark === "." ? cell : mark;
    square.className = mark === before[cell] ? mark : `${mark} last`;
  });
  return board;
}

function show(wanted) {
  const [, , states, said, ending, why] = games[$("game").value];
  step = Math.max(0, Math.min(wanted, said.length));
  const picture = pictures[states[step]];
  $("position").replaceChildren(drawn(picture, pictures[states[Math.max(0, step - 1)]]));
  $("position").setAttribute("aria-label", picture);
  const move = step ? `Move ${step} of ${said.length}: ${said[step - 1]}.` : "The start.";
  $("caption").textContent = step < said.length ? move : `${move} ${ending}${why && `: ${why}`}.`;
}

const names = [...new Set(games.flatMap(([x, o]) => [x, o]))].sort((a, b) => a.localeCompare(b));
$("player").replaceChildren(...names.map((name) => new Option(name, name)));
if (columns) $("position").style.width = `${Math.min(columns * 4, 30)}rem`;
$("player").onchange = () => (listGames($("player").value), show(0));
$("game").onchange = $("start").onclick = () => show(0);
$("back").onclick = () => show(step - 1);
$("next").onclick = () => show(step + 1);
$("end").onclick = () => show(Infinity);
$("viewer").onkeydown = ({ key, target }) => {
  const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (way && target.tagName !== "SELECT") show(step + way);
};
for (const button of document.querySelectorAll("[data-game]")) {
  button.onclick = () => {
    listGames(button.dataset.player);
    $("game").value = button.dataset.game;
    show(0);
    $("viewer").scrollIntoView();
    $("next").focus();
  };
}
listGames(names[0]);
show(0);
