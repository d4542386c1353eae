"""Our reprs and the `%%intact` magic in an IPython shell. Nothing is imported until one is used."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

_SHOWN = (
    ("intact_lab.gentree.element", "Element"),
    ("intact_lab.gentree.tree", "GenTree"),
    ("intact_lab.harness.plans", "Plan"),
    ("intact_lab.policy.policy", "Policy"),
)


def attach(shell: "InteractiveShell") -> None:
    def intact(line: str, cell: str) -> object:
        """Read the cell as a policy: `%%intact [NAME] [--on PAGE]`.

        It is checked, tested and stored in the variable NAME, by default `policy`.
        With `--on` and a variable that holds a tree or a source, it opens in a workbench on that page.
        """
        from intact_lab.notebook.magic import run_cell

        return run_cell(line, cell, shell.user_ns)

    shell.register_magic_function(intact, "cell")
    formatter = shell.display_formatter
    if "text/html" in formatter.active_types:
        for module, name in _SHOWN:
            formatter.mimebundle_formatter.for_type_by_name(module, name, _bundle)


def _bundle(shown: Any) -> object:
    from intact_lab.notebook.reprs import bundle

    return bundle(shown)
