"""Effects: a GM's words, the rule that they make, and when that rule counts."""
