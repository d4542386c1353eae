"""The one palette of widgets and plots: Okabe and Ito's, which stays distinct with colour blindness."""

BLUE = "#0072b2"
SKY = "#56b4e9"
GREEN = "#009e73"
YELLOW = "#d9c400"
"""Darker than the original, which vanishes on white."""
ORANGE = "#e69f00"
VERMILION = "#d55e00"
PURPLE = "#cc79a7"
GREY = "#8c8c8c"

AUTHORS = (ORANGE, GREEN, VERMILION, SKY, YELLOW)
"""For the third parties that wrote most of a page. The others are `plain`."""

TONES = {
    "first": BLUE,
    "third": ORANGE,
    "unknown": PURPLE,
    "allow": GREEN,
    "ask": ORANGE,
    "deny": VERMILION,
    "intact": BLUE,
    "paper": SKY,
    "vanilla": VERMILION,
    "plain": GREY,
    **{f"author-{rank}": colour for rank, colour in enumerate(AUTHORS)},
}
"""The colour of each party, verdict and planner. In HTML, the class `is-NAME` gives an element that tone."""
