"""The campaign file, its history, the only path that writes to it, and what each viewer sees."""
