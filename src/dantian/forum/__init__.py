"""Play by post: the update for a thread, and dice that its readers can check."""
