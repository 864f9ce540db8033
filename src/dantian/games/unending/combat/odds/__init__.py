"""The chances of a fight, worked out on bare numbers. Only this package needs numpy."""
