"""The standard mazes of the XCS literature, under the names that the papers give them."""

GRIDS = {
    "Woods1": """
        .....
        .....
        TTF..
        TTT..
        TTT..
    """,
    "Maze4": """
        TTTTTTTT
        T..T..FT
        TT..T..T
        TT.T..TT
        T......T
        TT.T...T
        T....T.T
        TTTTTTTT
    """,
    "Woods101": """
        TTTTTTT
        T.....T
        T.T.T.T
        T.TFT.T
        TTTTTTT
    """,
    "Woods102": """
        TTTTTTT
        T.TFT.T
        T.T.T.T
        T.....T
        T.T.T.T
        TTTTTTT
        T.T.T.T
        T.....T
        T.T.T.T
        T.TFT.T
        TTTTTTT
    """,
    "Maze7": """
        TTTTT
        T...T
        T.T.T
        T.T.T
        T.T.T
        TFTTT
        TTTTT
    """,
    "Maze5": """
        TTTTTTTTT
        T......FT
        T..T.TT.T
        T.T.....T
        T...TT..T
        T.T.T..TT
        T.T..T..T
        T.....T.T
        TTTTTTTTT
    """,
    "Maze6": """
        TTTTTTTTT
        T.....TFT
        T..T.TT.T
        T.T.....T
        T...TT..T
        T.T.T..TT
        T.T.....T
        T.....T.T
        TTTTTTTTT
    """,
    "Woods14": """
        TTTTTTTTTTTTT
        TT...TTTT.TT.
        T.TTT.TT.T.T.
        T.TTT.T.TTT.T
        TFTTT.TT.TTTT
        TTTTTT..TTTTT
    """,
    "Woods101.5": """
        TTTTTTT
        T.TFT.T
        T.T.T.T
        TT.T.TT
        T.T.T.T
        TTTTTTT
        T.T.T.T
        TT.T.TT
        T.T.T.T
        T.TFT.T
        TTTTTTT
    """,
    "Maze10": """
        TTTTTTTTT
        T.......T
        T.T.T.T.T
        T.T.T.T.T
        T.TFT.T.T
        TTTTTTTTT
    """,
}

BUNDLED = tuple(name.lower() for name in GRIDS)
