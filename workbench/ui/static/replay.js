// Steps through a game in a report, with no kernel. ui/pages/static_html.py writes the frames:
// each is the number of pieces it shares with the one before, then its other pieces.
(() => {
  function show(replay, wanted) {
    const { pieces, frames } = (replay.game ??= JSON.parse(replay.dataset.game));
    const index = Math.max(0, Math.min(frames.length - 1, wanted));
    let shown = [];
    for (const [shared, ...rest] of frames.slice(0, index + 1)) {
      shown = shown.slice(0, shared).concat(rest);
    }
    replay.querySelector(".wb-frame").innerHTML = shown.map((piece) => pieces[piece]).join("");
    replay.querySelector("input").value = index;
  }
  document.addEventListener("input", ({ target }) => {
    const replay = target.closest(".wb-replay");
    if (replay) show(replay, Number(target.value));
  });
  document.addEventListener("click", ({ target }) => {
    const replay = target.closest(".wb-replay");
    if (!replay || !target.dataset.value) return;
    show(replay, Number(replay.querySelector("input").value) + Number(target.dataset.value));
  });
})();
