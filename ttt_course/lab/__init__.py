"""`ttt lab`: a learner's own folder of lessons."""
