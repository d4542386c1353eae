// Starts one seeded episode with no time limit, and hides the scoreboard, which is no part of the task.
addEventListener("load", () => {
  Math.seedrandom(new URLSearchParams(location.search).get("seed"));
  core.EPISODE_MAX_TIME = 3_600_000;
  core.startEpisodeReal();
  core.clearTimer();
  for (const id of ["reward-display", "click-canvas"]) document.getElementById(id).style.display = "none";
  const { utterance = core.getUtterance() } = core.getUtterance();
  window.episodeRequest = utterance;
});
