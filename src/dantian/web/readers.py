"""A thousand readers may share one link. They queue among themselves, and share their pages."""

from collections.abc import Callable, Hashable

from anyio import CapacityLimiter
from starlette.responses import Response

_MOST_KEPT = 100


class Readers:
    def __init__(self) -> None:
        self.tokens: set[str] = set()
        # Questions are worked out in other processes, so their threads only wait.
        self._threads = {"GET": CapacityLimiter(1), "POST": CapacityLimiter(3)}
        self._pages: dict[Hashable, Response] = {}

    def threads_for(self, token: str, method: str) -> CapacityLimiter | None:
        """None, the table's own threads, for anyone who is not known to be a reader."""
        return self._threads[method] if token in self.tokens else None

    def page(self, key: Hashable, draw: Callable[[], Response]) -> Response:
        if key not in self._pages:
            if len(self._pages) >= _MOST_KEPT:
                del self._pages[next(iter(self._pages))]
            self._pages[key] = draw()
        return self._pages[key]
