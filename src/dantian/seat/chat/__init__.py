"""A campaign as a chat room plays it."""
