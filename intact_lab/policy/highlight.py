"""A Pygments lexer for `.intact` files, registered under the name `intact`."""

from typing import ClassVar

from pygments.lexer import RegexLexer, words
from pygments.token import Comment, Error, Keyword, Name, Number, Operator, Punctuation, String, Whitespace

from intact_lab.policy.document import OPERATIONS
from intact_lab.policy.schema import FACTS, OPTIONAL, VOCABULARY
from intact_lab.policy.syntax_errors import STATEMENTS

_CLAUSES = ("for", "on", "to", "per", "run", "then", "when", "unless", "because", "with", "expect")
_OPERATORS = (
    "and",
    "or",
    "not",
    "in",
    "within",
    "contains",
    "like",
    "starts",
    "ends",
    "matches",
    "inside",
    "exists",
)
_CONSTANTS = {
    "true",
    "false",
    "user",
    "organisation",
    "site",
    *(str(w) for v in VOCABULARY.values() for w in v),
}
_END = r"(?![\w.-])"


class IntactLexer(RegexLexer):
    """Unlike the parser, it gives every character a token, so it also suits a policy that is half typed."""

    name = "Intact"
    aliases: ClassVar = ["intact"]
    filenames: ClassVar = ["*.intact"]
    tokens: ClassVar = {
        "root": [
            (r"\s+", Whitespace),
            (r"#.*", Comment.Single),
            (r'"(?:[^"\\\n]|\\.)*+"', String.Double),
            (r'".*', Error),
            (words((*STATEMENTS, *_CLAUSES), suffix=_END), Keyword),
            (words(_OPERATORS, suffix=_END), Operator.Word),
            (words(tuple(OPERATIONS), suffix=_END), Keyword.Type),
            (words((*FACTS, *OPTIONAL, "element"), suffix=_END), Name.Builtin),
            (words(tuple(_CONSTANTS), suffix=_END), Keyword.Constant),
            (r"[0-9]+", Number.Integer),
            (r"\w[\w.\u0300-\u036f\u0590-\u0eff-]*", Name.Variable),
            (r"==?|!=", Operator),
            (r"[()\[\]{},]", Punctuation),
        ]
    }
