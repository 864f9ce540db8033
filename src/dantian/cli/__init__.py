"""The command line. It parses, calls the campaign and prints; it holds no rule."""

import gc
import io
import os
import sys
from collections.abc import Sequence

import click

from dantian.errors import Refused, StorageFault

REFUSED, WAITING, INTERRUPTED = 2, 3, 130


def run(words: Sequence[str]) -> int:
    """Run one command, and give its exit status."""
    from dantian.cli.root import root

    try:
        status = root.main(list(words), "dantian", standalone_mode=False, windows_expand_args=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.UsageError as error:
        hint = f" See `{error.ctx.command_path} --help`." if error.ctx else ""
        return _fail(error.format_message().replace("\0", "") + hint, REFUSED)
    except Refused as error:
        return _fail(worded(error), REFUSED)
    except StorageFault as error:
        return _fail(str(error), 1)
    except click.Abort:
        return _fail("Stopped.", INTERRUPTED)
    return status if isinstance(status, int) else 0


def worded(error: Refused) -> str:
    """A refusal in the words of the shell."""
    from dantian.commands.grammar import spelling, way_out

    return error.worded(spelling, way_out)


def _fail(message: str, status: int) -> int:
    from dantian.render.words import printable

    click.echo(f"dantian: {printable(message)}", err=True)
    return status


def main() -> None:
    # Starting up makes many objects that live to the end, and sweeping them is a tenth of a roll.
    gc.set_threshold(100_000)
    # The odds multiply many small matrices, and threads for those only wait on each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        status = run(sys.argv[1:])
    except OSError as error:
        status = _fail(f"{error.strerror or error}: {error.filename or 'the output'}", 1)
    except Exception as error:
        if os.environ.get("DANTIAN_DEBUG"):
            raise
        status = _fail(f"Something went wrong: {error!r}. DANTIAN_DEBUG=1 shows where.", 1)
    gc.freeze()
    sys.exit(status)
