"""The web table and its JSON API. Like the command line, it holds no rule."""
