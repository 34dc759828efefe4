"""`check` and `tune`: many runs of one program of the user's."""
