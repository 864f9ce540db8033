"""Effects: a GM's words, and the rule that they make."""
