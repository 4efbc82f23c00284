"""`ttt serve`: the board as a web page, for each visitor."""
