"""Forms, made from the shapes of arguments and fields, and read back."""
