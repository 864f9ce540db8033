"""Builds the browser edition in dist/app. It needs only Python, with pip.

All that is fetched is pinned by its hash: in libraries.txt, tools.txt and deno.lock.
"""

import gzip
import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
SOURCE = ROOT / "src" / "dantian"
BUILT = ROOT / "dist" / "app"
CACHE = ROOT / "dist" / "app-cache"

_PLATFORMS = ("pyemscripten_2026_0_wasm32", "manylinux2014_x86_64")
_PINS = ("libraries.txt", "tools.txt", "deno.json", "deno.lock", "compile.js", "packs.py")
_LATER = [f"python/{name}.zip" for name in ("numpy", "openpyxl", "chardet", "wcwidth", "source")]
"""The table opens without these."""


def _files_in(folder: Path) -> list[Path]:
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return sorted(path for path in paths if path.is_file())


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


def _pip(*words: str | Path) -> None:
    how = ["-qq", "--require-hashes", "--no-deps", "--only-binary", ":all:"]
    subprocess.run([sys.executable, "-m", "pip", *words, *how], check=True)


def _pack(what: str) -> None:
    deno = CACHE / "tools" / "bin" / ("deno.exe" if os.name == "nt" else "deno")
    words = [deno, "run", "--quiet", "--allow-all", HERE / "compile.js", ROOT, CACHE, what]
    subprocess.run(words, check=True, env=os.environ | {"DENO_NO_UPDATE_CHECK": "1"})
    # Not every host compresses what it sends, and some would act on the usual ".gz".
    for path in (CACHE / "python").iterdir():
        packed = CACHE / "gzipped" / f"{path.name}.gzipped"
        if not packed.exists() or packed.stat().st_mtime <= path.stat().st_mtime:
            packed.write_bytes(gzip.compress(path.read_bytes(), mtime=0))


def _is_fresh(stamp: Path, digest: str) -> bool:
    return stamp.exists() and stamp.read_text() == digest


def _prepare_libraries() -> None:
    stamp, digest = CACHE / "libraries", _digest(HERE / name for name in _PINS)
    if _is_fresh(stamp, digest):
        return
    print("Fetching Python for the browser, and its libraries ...", file=sys.stderr)
    shutil.rmtree(CACHE, ignore_errors=True)
    (CACHE / "python").mkdir(parents=True)
    (CACHE / "gzipped").mkdir()
    _pip("install", "-r", HERE / "tools.txt", "--target", CACHE / "tools")
    target = ["--python-version=3.14", *(f"--platform={name}" for name in _PLATFORMS)]
    _pip("download", "-r", HERE / "libraries.txt", "--dest", CACHE / "wheels", *target)
    _pack("libraries")
    stamp.write_text(digest)


def _prepare_dantian() -> None:
    sources = [path for path in _files_in(SOURCE) if "static" not in path.parts]
    stamp, digest = CACHE / "dantian", _digest([ROOT / "pyproject.toml", *sources])
    if not _is_fresh(stamp, digest):
        _pack("dantian")
        stamp.write_text(digest)


def list_files(folder: Path) -> None:
    """Write the list by which the service worker fetches each file, and knows a new version."""
    listed = {}
    for path in _files_in(folder):
        name, data = path.relative_to(folder).as_posix(), path.read_bytes()
        if name not in ("files.js", "service-worker.js"):
            digest = hashlib.sha256(data).hexdigest()
            later = name.removesuffix(".gzipped") in _LATER
            listed[name.removesuffix(".gzipped")] = {
                "from": name,
                "hash": digest,
                "size": len(data),
                "later": later,
            }
    (folder / "files.js").write_text(f"const FILES = {json.dumps(listed, indent=1)};\n", "utf-8")


def build() -> Path:
    _prepare_libraries()
    _prepare_dantian()
    shutil.rmtree(BUILT, ignore_errors=True)
    shutil.copytree(HERE / "site", BUILT)
    shutil.copytree(SOURCE / "web" / "static", BUILT / "table" / "static")
    shutil.copytree(CACHE / "gzipped", BUILT / "python")
    list_files(BUILT)
    return BUILT


if __name__ == "__main__":
    print(f"Built {build().relative_to(ROOT)}.")
