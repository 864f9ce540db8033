"""The words that stand beside a function's parameters and a struct's fields."""

import inspect
import re
from functools import cache
from itertools import pairwise

from msgspec import Struct

_SECTION = re.compile(r"^(Args|Example):\n", re.MULTILINE)
_ARGUMENT = re.compile(r"^ {4}(\w+): (.*(?:\n {5,}.*)*)", re.MULTILINE)


def sections(documented: object) -> dict[str, str]:
    """A docstring's `Args` and `Example`, with what comes before them under ""."""
    parts = ["", *_SECTION.split(inspect.cleandoc(documented.__doc__ or ""))]
    return dict(zip(parts[::2], parts[1::2], strict=True))


def argument_docs(documented: object) -> dict[str, str]:
    found = _ARGUMENT.findall(sections(documented).get("Args", ""))
    return {name: " ".join(text.split()) for name, text in found}


@cache
def field_docs(struct: type) -> dict[str, str]:
    """The docstring under each field. Python keeps it only in the source, so this is slow."""
    import ast
    import textwrap

    docs = {}
    for base in reversed(struct.__mro__[: struct.__mro__.index(Struct)]):
        (tree,) = ast.parse(textwrap.dedent(inspect.getsource(base))).body
        assert isinstance(tree, ast.ClassDef)
        for pair in pairwise(tree.body):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str() as doc)):
                    docs[name] = " ".join(doc.replace("`", "").split())
    return docs
