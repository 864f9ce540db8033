"""The log as a seat reads it: entries, searches and corrections."""
