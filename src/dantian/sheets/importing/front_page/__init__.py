"""The page that a sheet was pasted from, kept so that it can be given back up to date."""
