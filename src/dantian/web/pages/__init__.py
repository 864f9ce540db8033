"""Each module is one page of the table, with the forms that post to it."""
