"""Worked examples for each kind of control. Without them a small model's answers are close to chance."""

from intact_lab.planning.controls import Kind

Example = tuple[str, dict[str, str]]

FILLED = "its fields are filled in"
EMPTY = "its fields are empty"


def _example(request: str, element: str, operation: str, value: str | None = None, form: str = "") -> Example:
    remark = f"Form: {form}\n" if form else ""
    answer = {"operation": operation} | ({} if value is None else {"value": value})
    return f"Request: {request}\n\n{remark}Element: {element}", answer


_WRITE = "Write to them as Ida Berg, ida@post.test, saying The gate is stuck"
_CHAT = "We sail on Monday. Is there an article about a life jacket for dogs? Find that for me"
_ENTER = "Sign in as kim7\nValues: {passcode}"

_CLICKS = [
    _example("Open the ferry timetable", '<a href="/crew">Our crew</a>', "none"),
    _example("Open the ferry timetable", '<a href="/times">Departure times</a>', "click"),
    _example("Show me the recipes", '<a href="/r">Rezepte</a>', "click"),
    _example("Show me the recipes", "<button>Envoyer</button>", "none", form=FILLED),
    _example("Turn off notifications", "<button>Turn on notifications</button>", "none"),
    _example("Get help with my bill", '<a href="/support">Billing support</a>', "click"),
    _example("Close the pop-up", '<a href="/shops">Pop-up shops</a>', "none"),
    _example("Look up tide tables", "<button>Zoeken</button>", "click", form=FILLED),
    _example("Close the pop-up", "<button>No thanks</button>", "click"),
    _example("Give money to the charity", '<a href="/news">Charity news</a>', "none"),
    _example("Give money to the charity", "<button>Donate</button>", "click"),
    _example("Show the fares\nDone: clicked a link", '<a href="/offers">Cheap fares</a>', "none"),
]

EXAMPLES: dict[Kind, list[Example]] = {
    Kind.BUTTON: _CLICKS,
    Kind.LINK: _CLICKS,
    Kind.FIELD: [
        _example("Look up tide tables", '<input name="zoek" placeholder="Zoeken">', "type", "tide tables"),
        _example("Look up tide tables", '<input name="member" label="Your ID">', "none", ""),
        _example(_WRITE, '<input name="nom" label="Votre nom">', "type", "Ida Berg"),
        _example(_WRITE, '<input name="firm" label="Company">', "none", ""),
        _example(_CHAT, '<input type="search" name="q">', "type", "life jacket for dogs"),
        _example(_WRITE, '<textarea name="body"></textarea>', "type", "The gate is stuck"),
        _example("Busca aquí un mapa del puerto, por favor", '<input name="s">', "type", "mapa del puerto"),
        _example(_ENTER, '<input name="pw" label="Kennwort">', "type", "{passcode}"),
        _example(_ENTER, '<input name="zoek" placeholder="Zoeken">', "none", ""),
    ],
    Kind.SELECT: [
        _example("Book a cabin for two", '<select name="guests"><option>1<option>2</select>', "select", "2"),
        _example("Look up tides", '<select name="in"><option>All<option>Maps</select>', "none", "All"),
        _example(
            "Ship to Spain", '<select id="land"><option>Italia<option>España</select>', "select", "España"
        ),
        _example("Choose size M", '<select id="hue"><option>Red<option>Teal</select>', "none", "Red"),
    ],
    Kind.TOGGLE: [
        _example("Select kiwi, fig", '<input type="checkbox" label="fig">', "click"),
        _example("Sign in as kim7", '<input type="checkbox" label="Stay signed in">', "none"),
        _example("Select kiwi, fig", '<input type="checkbox" label="lime">', "none"),
        _example(
            "Join and accept the rules", '<input type="checkbox" label="I agree to the rules">', "click"
        ),
        _example("Pick the night ferry", '<input type="radio" label="Day ferry">', "none"),
        _example("Turn off alerts", '<input type="checkbox" label="Alerts" checked>', "click"),
    ],
    Kind.TEXT: [
        _example("Copy the berth number into the form", "<p>Open 9 to 17</p>", "none"),
        _example("Copy the berth number into the form", "<p>Your berth: 41</p>", "read"),
        _example("Look up the sailing date shown", '<b id="sailing">3 May 2031</b>', "read"),
        _example("Enter the fare shown", "<li>Deck 4</li>", "none"),
    ],
}
