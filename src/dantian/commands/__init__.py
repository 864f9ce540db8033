"""The grammar of commands, read off the actions' signatures. Shell and scripts share it."""
