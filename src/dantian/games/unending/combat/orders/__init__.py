"""Reading what people write about a fight: tactics, pairs, and when to stop.

A tactic goes from text to `parts`, which accounts for every word; to `clauses`, one for each deed;
and to orders, in `sequence`. `topics` has what its conditions can speak of, and `cast` the names.
The rules come in by `given`, which loads all that only when there are orders to read.
"""
