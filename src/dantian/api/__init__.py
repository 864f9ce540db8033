"""The Python API. Its names are imported from `dantian` itself."""
