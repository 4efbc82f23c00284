"""The exact solvers behind `evaluate`, `Arrays` and the planners. No lesson needs them read.

`chain` finds the values of a policy, and `optimum` those of the best one. Where states can come
round again, `cycles` says which episodes end, and `linear` solves the equations.
"""
