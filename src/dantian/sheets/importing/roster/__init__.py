"""Rosters: a row for each sheet, and a column for each key.

A file may hold several tables, each on a worksheet or under a row that names its kind. A state,
such as the house rules, is a table with a row for each key.
"""
