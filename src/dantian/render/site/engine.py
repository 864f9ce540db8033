"""The browser edition as a part of the readers' site, where it answers their questions."""

from collections.abc import Callable

from msgspec import json

FOLDER = "odds"
_FOR_THE_GM = ("python/openpyxl.zip", "python/chardet.zip")


def engine_files(read: Callable[[str], bytes], known: str) -> dict[str, bytes]:
    """Each file by its name in the site. `read` gives a file of the built edition, and `known` is
    what readers know."""
    start, _, listing = read("files.js").partition(b"=")
    listed = json.decode(listing.strip(b"; \r\n"))
    listed = {name: each for name, each in listed.items() if name not in _FOR_THE_GM}
    files = {each["from"]: read(each["from"]) for each in listed.values()} | {
        "files.js": b"%s= %s;\n" % (start, json.encode(listed)),
        "service-worker.js": read("service-worker.js"),
        "known.json": known.encode(),
    }
    files["index.html"] = files["index.html"].replace(b"js/main.js", b"js/readers.js")
    return {f"{FOLDER}/{name}": data for name, data in files.items()}
