"""A page as a forum shows it: headings, lists under them, and "Label: value" lines."""
