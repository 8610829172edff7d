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
    # The rest of the benchmark of aliased mazes. docs/mazes.md credits each.
    "Cassandra4x4": """
        TTTTTT
        T....T
        T....T
        T....T
        T...FT
        TTTTTT
    """,
    "Littman57": """
        TTTTTTTTTTTTT
        T...........T
        TTT.T.T.TFTTT
        TTTTTTTTTTTTT
    """,
    "Littman89": """
        TTTTTTTTT
        TT.....TT
        T..T.T..T
        TT.T.T.TT
        T..T.T.FT
        TT.....TT
        TTTTTTTTT
    """,
    "MazeB": """
        TTTTTTTT
        T....TTT
        T..T.TFT
        TT.T...T
        TT..T..T
        T.T..T.T
        T......T
        TTTTTTTT
    """,
    "MazeD": """
        TTTTTTTT
        T.....TT
        TT.T...T
        TT...T.T
        T..TTFTT
        T...T..T
        T.T...TT
        TTTTTTTT
    """,
    "MazeE1": """
        TTTTTTTTT
        T.......T
        T.T...T.T
        T.......T
        T...F...T
        T.......T
        T.T...T.T
        T.......T
        TTTTTTTTT
    """,
    "MazeE2": """
        TTTTTTTTT
        T.......T
        T.......T
        T.......T
        T...F...T
        T.......T
        T.......T
        T.......T
        TTTTTTTTT
    """,
    "MazeE3": """
        TTTTTTTTTTT
        T.........T
        T.........T
        T.........T
        T.........T
        T....F....T
        T.........T
        T.........T
        T.........T
        T.........T
        TTTTTTTTTTT
    """,
    "MazeF4": """
        TTTTTTT
        T....FT
        T.TTTTT
        T....TT
        T.TTTTT
        TTTTTTT
    """,
    "MazeF9": """
        TTTTTTTTTTT
        TTTT...TTTT
        T....T...FT
        T.TTTTTTTTT
        T.TT...TTTT
        T....T...TT
        T.TTTTTTTTT
        TTTTTTTTTTT
    """,
    "MiyazakiA": """
        TTTTTTTT
        T..T.TTT
        T......T
        TT...TFT
        T......T
        T..T...T
        T......T
        TTTTTTTT
    """,
    "MiyazakiB": """
        TTTTTTTT
        T..T.TTT
        T....TTT
        TT...TFT
        T......T
        T..T...T
        T......T
        TTTTTTTT
    """,
    "Woods100": """
        TTTTTTTTT
        T...F...T
        TTTTTTTTT
    """,
}

BUNDLED = tuple(name.lower() for name in GRIDS)
