// Back, forward and play, which all move the slider beside them.

const SECONDS_PER_STOP = 1.2;

function enlivenPlayer({ root, signal }) {
  const player = root.querySelector(".player");
  if (!player) return;
  const slider = player.querySelector("[type=range]");
  const play = player.querySelector("[data-play]");
  let timer;

  const moveTo = (index) => {
    slider.value = index;
    slider.dispatchEvent(new Event("input"));
  };
  const pause = () => {
    clearInterval(timer);
    play.setAttribute("aria-pressed", false);
  };
  const advance = () => {
    moveTo(slider.valueAsNumber + 1);
    if (slider.value === slider.max) pause();
  };

  for (const button of player.querySelectorAll("[data-move]")) {
    button.addEventListener("click", () => {
      pause();
      moveTo(slider.valueAsNumber + Number(button.dataset.move));
    });
  }
  play.addEventListener("click", () => {
    if (play.getAttribute("aria-pressed") === "true") return pause();
    if (slider.value === slider.max) moveTo(0);
    play.setAttribute("aria-pressed", true);
    timer = setInterval(advance, 1000 * SECONDS_PER_STOP);
  });
  slider.addEventListener("pointerdown", pause);
  signal.addEventListener("abort", pause);
}
