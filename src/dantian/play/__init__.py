"""Running a request: the live tape, waiting, amending and rehearsal."""
