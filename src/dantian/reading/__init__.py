"""Reading people's words, so that every word is accounted for.

Each span of a text fills a field, is known filler, or is unread. A rule is made only from a clause
with no unread span, and it is printed back from its value.
"""
