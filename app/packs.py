"""Packs Python code as zip files of bytecode. compile.js runs this inside Pyodide."""

import marshal
import re
import sys
import tomllib
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZipFile, ZipInfo

Files = dict[str, bytes]

CLONE, WHEELS, PACKS = Path("/clone"), Path("/build/wheels"), Path("/build/python")

OWN_PACK = {
    "msgspec": "msgspec",
    "numpy": "numpy",
    "chardet": "chardet",
    "openpyxl": "openpyxl",
    "et_xmlfile": "openpyxl",
    "wcwidth": "wcwidth",
}
"""Libraries that have compiled code, or that wait until they are imported. See js/python.js."""

_UNUSED_IN_LIBRARIES = re.compile(
    r"(^|/)(tests|testing|f2py|include|_pyinstaller|_examples)/|_tests\.|-linux-gnu\.so$"
    r"|\.(pyi|pxd|pyx|[ach]|typed)$|/RECORD$|/_trio\.py$|/$"
)
_UNUSED_IN_PYTHON = re.compile(
    r"^(_pyrepl|unittest|doctest|pydoc|pdb|bdb|cmd|trace|profile|pstats|pickletools|modulefinder"
    r"|_pyio|_pydatetime|optparse|plistlib|xmlrpc|wsgiref|imaplib|smtplib|ftplib|poplib|mailbox"
    r"|http/(server|cookiejar)|logging/(config|handlers)|asyncio/windows_\w+"
    r"|multiprocessing/(managers|pool|dummy|forkserver|shared_memory|heap))\b|/$"
)
_NEVER_CHECKED = MAGIC_NUMBER + b"\1\0\0\0" + bytes(8)
"""The header of bytecode that is used without a look at its source (PEP 552)."""


def _compiled(files: Files, *, docstrings: bool) -> Iterator[tuple[str, bytes]]:
    for name, data in files.items():
        if name.endswith(".py"):
            code = compile(data, name, "exec", dont_inherit=True, optimize=0 if docstrings else 2)
            yield f"{name}c", _NEVER_CHECKED + marshal.dumps(code)
        # anyio reads its own source to know what it may leave unloaded, such as subinterpreters.
        if not name.endswith(".py") or name == "anyio/__init__.py":
            yield name, data


def _read(path: Path | str, unused: re.Pattern[str]) -> Files:
    with ZipFile(path) as pack:
        return {name: pack.read(name) for name in pack.namelist() if not unused.search(name)}


def _write(name: str, files: Files) -> None:
    """Uncompressed, which is quicker to import from. build.py compresses each pack whole."""
    with ZipFile(PACKS / f"{name}.zip", "w") as pack:
        for path, data in sorted(files.items()):
            pack.writestr(ZipInfo(path), data)


def pack_libraries() -> None:
    python = next(path for path in sys.path if path.endswith(".zip"))
    standard = _read(python, _UNUSED_IN_PYTHON)
    _write("python_stdlib", dict(_compiled(standard, docstrings=False)))
    packs: dict[str, Files] = {}
    for wheel in sorted(WHEELS.glob("*.whl")):
        library = wheel.name.partition("-")[0]
        # numpy and openpyxl build on their own docstrings as they load.
        docstrings = library in ("numpy", "openpyxl")
        files = _compiled(_read(wheel, _UNUSED_IN_LIBRARIES), docstrings=docstrings)
        packs.setdefault(OWN_PACK.get(library, "libraries"), {}).update(files)
    for name, files in packs.items():
        _write(name, files)


def _templates() -> Files:
    """The pages' templates as Python, which saves compiling each when it is first shown."""
    with ZipFile(PACKS / "msgspec.zip") as pack:
        pack.extractall("/tmp/msgspec")
    sys.path += [str(CLONE / "src"), str(PACKS / "libraries.zip"), "/tmp/msgspec"]
    from dantian.web.html import TEMPLATES

    folder = Path("/tmp/templates")
    TEMPLATES.compile_templates(folder, zip=None, ignore_errors=False)
    return {f"templates/{path.name}": path.read_bytes() for path in folder.iterdir()}


def pack_dantian() -> None:
    source = CLONE / "src"
    unused = re.compile(r"dantian/(cli|bot|api|web/static|web/templates)/|.*(__pycache__|/\.)")
    paths = {path.relative_to(source).as_posix(): path for path in source.glob("dantian/**/*.*")}
    files = {name: path.read_bytes() for name, path in paths.items() if not unused.match(name)}
    version = tomllib.loads((CLONE / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    files["dantian.dist-info/METADATA"] = f"Name: dantian\nVersion: {version}\n".encode()
    files["dantian.dist-info/LICENSE"] = (CLONE / "LICENSE").read_bytes()
    _write("source", {name: data for name, data in files.items() if name.endswith(".py")})
    _write("dantian", dict(_compiled(files | _templates(), docstrings=True)))
