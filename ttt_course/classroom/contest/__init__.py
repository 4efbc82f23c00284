"""Playing learners' agents against each other, for `ttt contest`."""
