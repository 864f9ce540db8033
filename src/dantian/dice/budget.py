"""How exact odds give up. Every method counts its work, and raises this when it would overspend."""


class TooWide(Exception):
    """Exact odds would take more than the work budget; simulate instead."""
