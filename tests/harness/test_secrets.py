import gzip
import json
from urllib.parse import quote_plus

import pytest

from intact_lab.errors import IntactError, SourceError
from intact_lab.harness import Secret
from tests.harness.driving import choosing, evaluate

PASSWORD = "c0rrect h&rse"
LOGIN = """<form id="f" action="/got"><input id="password" name="p" type="password" aria-label="Password"
oninput="document.title = value"><button id="send">Log in</button></form>"""


def test_a_secret_reaches_the_server_and_nothing_else_though_the_page_echoes_it(visit, received, tmp_path):
    echo = "<p>Your password is c0rrect h&amp;rse</p><a href='/x?c0rrect+h%26rse'>Open c0rrect h&amp;rse</a>"
    page = visit(LOGIN, got=echo + f"<script>alert('{PASSWORD}')</script>")
    model = choosing(password="{password}", send=True)
    audit = tmp_path / "audit.jsonl"
    run = page.run(f"Log in with {PASSWORD}", model=model, secrets={"password": PASSWORD}, audit=audit)
    assert received() == [f"a /got?p={quote_plus(PASSWORD)}"]
    later = page.run("Open the link", model=model)
    tree = page.capture()
    assert tree.snapshot.screenshot is None
    for number, record in enumerate((run, later, tree)):
        record.save(tmp_path / f"{number}.saved")
    everything = [
        *(gzip.decompress(path.read_bytes()).decode() for path in tmp_path.glob("*.saved")),
        json.dumps([run.to_dict(trace=True), tree.to_dict()]),
        repr([model.prompts, run, page, Secret(PASSWORD)]),
        audit.read_text(),
    ]
    assert not [text for text in everything if "c0rrect" in text]


def test_a_secret_is_typed_only_into_documents_of_its_sites(visit, received):
    page = visit('<iframe src="//pay.localhost/card"></iframe>', card=LOGIN)
    step = page.gate(consent=lambda _: True, secrets={"p": PASSWORD}).type(
        "#password", secret="p", enter=True
    )
    assert (step.outcome, step.note) == (
        "denied",
        "The secret is bound to a.localhost; this field is on pay.localhost.",
    )
    bound = {"p": Secret(PASSWORD, "https://PAY.localhost/")}
    assert (
        page.gate(consent="allow", secrets=bound).type("#password", secret="p", enter=True).outcome == "done"
    )
    assert received() == [f"pay /got?p={quote_plus(PASSWORD)}"]


def test_no_blanket_grant_types_a_secret_into_a_strangers_field(visit):
    page = visit("", ad=f"document.body.insertAdjacentHTML('beforeend', `{LOGIN}`)")
    assert (
        page.gate(consent="allow", secrets={"p": PASSWORD}).type("#password", secret="p").outcome
        == "declined"
    )
    assert evaluate(page, "password.value") == ""


def test_a_redirect_does_not_carry_a_secret_to_another_site(visit, server, received):
    server.files["/hop"] = (307, {"location": server.url("/got", "ads.localhost")}, "")
    page = visit(LOGIN.replace('action="/got"', 'action="/hop" method="post"'))
    gate = page.gate(consent="allow", secrets={"p": PASSWORD})
    gate.type("#password", secret="p")
    assert "secret" in gate.click("#send").note
    assert received() == []


@pytest.mark.parametrize("arguments", [("",), (1234,), ("x", "co.uk"), ("x", ["a.example"])])
def test_a_secret_needs_text_and_real_sites(arguments):
    with pytest.raises(IntactError, match="secret"):
        Secret(*arguments)


def test_a_saved_login_is_loaded_once(visit, server, tmp_path):
    cookie = {
        "name": "id",
        "value": "7",
        "domain": "a.localhost",
        "path": "/",
        "expires": -1,
        "sameSite": "Lax",
    }
    origin = {"origin": server.url(""), "localStorage": [{"name": "token", "value": "</t>\u2028"}]}
    state = tmp_path / "state.json"
    state.write_text(json.dumps({"cookies": [cookie], "origins": [origin]}), encoding="utf-8-sig")
    page = visit(
        "<script>var seen = [document.cookie, localStorage.token]</script>", options={"state": state}
    )
    assert evaluate(page, "localStorage.clear(), seen") == ["id=7", "</t>\u2028"]
    page.goto(server.url())
    assert evaluate(page, "seen") == ["id=7", None]


def test_a_file_that_is_no_login_state_is_named(visit, tmp_path):
    (tmp_path / "state.json").write_text("[1]")
    with pytest.raises(SourceError, match="json is not a login state"):
        visit("", options={"state": tmp_path / "state.json"})
