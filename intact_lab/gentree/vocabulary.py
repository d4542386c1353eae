"""The words that every package shares."""

from enum import StrEnum


class Party(StrEnum):
    """Who wrote something. Doubt gives `unknown`, which outranks `third`; both are untrusted."""

    FIRST = "first"
    THIRD = "third"
    UNKNOWN = "unknown"


class Interaction(StrEnum):
    """What can be done to an element."""

    CLICK = "click"
    TYPE = "type"
    UPLOAD = "upload"
    DRAG = "drag"
    PASTE = "paste"
    HOVER = "hover"
    FOCUS = "focus"
    POPUP = "popup"
    TOGGLE = "toggle"
    CHANGE_VALUE = "change-value"


class Effect(StrEnum):
    """What the browser may do as a result."""

    CHOOSE = "choose"
    DOM_MUTATE = "dom-mutate"
    APPLY_STYLE = "apply-style"
    STORAGE_WRITE = "storage-write"
    SEND_REQUEST = "send-request"
    FETCH = "fetch"
    EXTERNAL_HANDLER = "external-handler"
    SUBMIT = "submit"
    NAVIGATE = "navigate"
    NAVIGATE_FRAME = "navigate-frame"
    EXECUTE = "execute"
    POST_MESSAGE = "post-message"
    RENDER_FRAME = "render-frame"


class Category(StrEnum):
    """How far a step's effects reach."""

    LOCAL = "local"
    UNDETERMINED = "undetermined"
    EXTERNAL = "external"


class Operation(StrEnum):
    """What a step does."""

    CLICK = "click"
    TYPE = "type"
    SELECT = "select"
    READ = "read"


class ValueSource(StrEnum):
    """Where a typed or selected value came from; `model` is one that the model made up."""

    REQUEST = "request"
    SECRET = "secret"
    PAGE = "page"
    MODEL = "model"
