"""Each module sets something up, measures it, and gives rows of the table."""
