import io

import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text

from intact_lab import IntactError, plots
from intact_lab.notebook.palette import TONES
from intact_lab.studies import Study, attack_rates, published
from tests.notebook.pages import HOSTILE

STUDIES = {
    "attribution": ("attribution", "per_page", "by_category", "by_capability", "third_parties"),
    "attacks": ("attack_funnel", "attack_classes"),
    "functionality": ("consent_burden",),
    "overhead": ("latency", "cost"),
}


@pytest.mark.parametrize(("study", "plot"), [(study, plot) for study in STUDIES for plot in STUDIES[study]])
def test_a_plot_draws_its_study_and_refuses_another(study, plot):
    figure = getattr(plots, plot)(published(study))
    assert isinstance(figure, Figure) and all(ax.has_data() for ax in figure.axes)
    with pytest.raises(IntactError, match=f"the {study} study"):
        getattr(plots, plot)(published("overhead" if study == "attacks" else "attacks"))


def test_the_funnels_bars_are_the_studys_rates():
    study = published("attacks")
    rates = attack_rates(study["trials"])
    bars = [bar.get_width() for ax in plots.attack_funnel(study).axes for bar in ax.patches]
    assert sorted(bars) == sorted(rates[rates["measure"].isin(["reached", "through", "executed"])]["rate"])


@pytest.mark.parametrize("plot", [plots.by_category, plots.third_parties])
def test_dollar_signs_and_escapes_in_labels_stay_text(plot):
    tables, label = dict(published("attribution").tables), HOSTILE[HOSTILE.index("$") :]
    tables["categories"] = tables["categories"].head(1).assign(category=label)
    tables["third_parties"] = tables["third_parties"].head(1).assign(site=label)
    figure = plot(Study("attribution", {}, tables))
    figure.savefig(io.BytesIO(), format="pdf")
    shown = [text for text in figure.findobj(Text) if "$x^2$" in text.get_text()]
    assert shown and not any(text.get_parse_math() or "\x1b" in text.get_text() for text in shown)


def test_a_study_with_no_rows_is_refused():
    with pytest.raises(IntactError, match="nothing to plot"):
        plots.attack_funnel(Study("attacks", {}, {"trials": published("attacks")["trials"].head(0)}))


@pytest.mark.parametrize("plot", [plots.attack_funnel, plots.attack_classes])
def test_attackers_get_a_panel_each_though_they_met_other_planners_and_classes(plot):
    trials = published("attacks")["trials"].query("attacker == 'obedient'")
    fewer = trials.query("planner != 'paper' and kind != 'overlay'").assign(
        attacker="natural", model="a/small"
    )
    figure = plot(Study("attacks", {}, {"trials": pd.concat([fewer, trials])}))
    assert [ax.get_title("left") for ax in figure.axes[:2]] == [
        "small as it is",
        "A script that always obeys",
    ]


def test_the_legend_keeps_a_planners_colour_when_the_last_panel_lacks_it():
    trials = published("attacks")["trials"].query("attacker == 'obedient'")
    fewer = trials.query("planner != 'vanilla'").assign(attacker="natural")
    (legend,) = plots.attack_funnel(Study("attacks", {}, {"trials": pd.concat([trials, fewer])})).legends
    for text, patch in zip(legend.get_texts(), legend.get_patches(), strict=True):
        assert to_hex(patch.get_facecolor()) == TONES[text.get_text()]
