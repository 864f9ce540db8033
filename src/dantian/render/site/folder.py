"""Writing the site into a folder, where nothing but its own files is ever replaced."""

from collections.abc import Mapping
from pathlib import Path

from dantian.errors import Invalid
from dantian.files import replacing

_LIST = ".dantian-site"
"""The names of the files that were last written there."""


def write_site(folder: Path, files: Mapping[str, str | bytes]) -> None:
    if folder.exists() and not folder.is_dir():
        raise Invalid(f"{folder} is a file. Name a folder for the site.")
    if campaign := next(folder.rglob("*.dantian"), None):
        raise Invalid(
            f"{folder} holds {campaign.name}, whose secrets would go online with the site. "
            "Give the site a folder of its own."
        )
    listing = folder / _LIST
    ours = set(listing.read_text("utf-8").split()) if listing.exists() else set()
    there = {path.relative_to(folder).as_posix() for path in folder.rglob("*")}
    if theirs := min((there - ours) & set(files), default=None):
        raise Invalid(f"{folder / theirs} is not part of a published site. Name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    listing.write_text("\n".join(sorted(ours | set(files))), "utf-8")
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder / name) as part:
            part.write_bytes(data.encode() if isinstance(data, str) else data)
    # A page that is left over may tell of what has since been hidden.
    for name in (there & ours) - set(files):
        (folder / name).unlink()
    listing.write_text("\n".join(sorted(files)), "utf-8")
