"""The stored studies of notebook 18, and the prediction that they test.

The *noise ratio* of a maze is the largest, over its cells, of the best move's noise
divided by the exact error of the rule that has this move and only `#`. A run has
*collapsed* if it ends above three times the optimum. With `lanzi1999_departure_v2`,
half of the runs collapse once the ratio reaches 1.35 for XCS, and 2.0 for XCSμ. Both
limits were read from Maze4 and Maze5.

No learner had been run in the mazes below when this was written. Each gets ten runs
of seed 0 at the slips 0.15, 0.25, ... 0.65. A prediction is a hit if the first of
those at which half of the runs collapse is the first at or above the predicted slip.
`None` is a hit if there is none.

Also predicted: with γ 0.9, which brings Maze6's ratio at slip 0.5 from 2.4 to 0.8,
XCSμ is within 1.15 of Q-learning with the same γ there. As stated it also needs
covering of all actions.
"""

PREDICTED_SLIPS = {
    "maze6": {"XCS": 0.30, "XCSμ": 0.44},
    "miyazakia": {"XCS": 0.31, "XCSμ": 0.49},
    "littman57": {"XCS": 0.60, "XCSμ": None},
}
