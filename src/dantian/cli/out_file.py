"""The file that `--out` names. Unless told to, dantian replaces only what it wrote itself."""

from collections.abc import Iterable
from pathlib import Path

from dantian.errors import Invalid, StorageFault, Way
from dantian.files import replacing

_RECEIPTS = ".dantian-written"
"""Kept in the file's folder: a line for each file written there, with its digest and name."""


def check(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse a file that the command reads, or that holds someone's own work."""
    if not path.is_file():
        return
    way = Way("replace it", "overwrite")
    if any(each.exists() and each.samefile(path) for each in inputs):
        raise Invalid(f"{path} is what this command reads. Pick another name for --out.", way)
    real = path.resolve()
    if (data := real.read_bytes()) and _receipts(real.parent).get(real.name) != _digest(data):
        raise Invalid(
            f"{path} was written or changed by something other than dantian. "
            "Pick another name for --out.",
            way,
        )


def write(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # A pipe or a device, which must not be renamed over.
        return
    real = path.resolve()
    receipts = _receipts(real.parent) | {real.name: _digest(data)}
    lines = (f"{digest} {name}\n" for name, digest in receipts.items())
    try:
        mode = 0o666
        if real.exists():
            real.open("ab").close()  # A rename would not notice that the file is read-only.
            mode = real.stat().st_mode & 0o777
        with replacing(real, mode) as part:
            part.write_bytes(data)
            real.with_name(_RECEIPTS).write_text("".join(lines), "utf-8", "replace")
    except OSError as error:
        cause = f"{path} cannot be written: {error.strerror}. It was left as it was."
        raise StorageFault(cause) from None


def _receipts(folder: Path) -> dict[str, str]:
    file = folder / _RECEIPTS
    lines = file.read_text("utf-8", "replace").splitlines() if file.exists() else []
    return {name: digest for digest, _, name in (line.partition(" ") for line in lines)}


def _digest(data: bytes) -> str:
    from hashlib import sha256

    return sha256(data).hexdigest()
