"""Loading a planner's parts ahead of its first plan."""

from intact_lab.models import Model, choose_model


def warm_up(planner: str, model: str | Model | None) -> None:
    """Load what a process's first plan needs. That takes about as long as a page takes to settle."""
    from intact_lab.planning.screen import Screen

    choose_model(model)
    if planner == "intact":
        Screen()
