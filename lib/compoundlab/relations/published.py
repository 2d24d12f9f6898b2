"""Published weighted F1 on test. The vectors and paths behind them come from far larger corpora than ours."""

THESIS, SLIDES, LEXNET = "Dima 2019", "Shwartz 2018", "LexNET (Shwartz & Dagan 2016)"
_SPLITS = ("random", "modifier", "head", "both")
# Dima 2019, Tables 7.11 and 7.12. Her composed vectors are multimatrix's.
_TRATZ_FINE = {
    "baseline-1": (0.034, 0.035, 0.036, 0.029),
    "baseline-2": (0.052, 0.061, 0.050, 0.055),
    "baseline-3": (0.345, 0.061, 0.344, 0.055),
    "baseline-4": (0.532, 0.517, 0.050, 0.055),
    # The thesis prints 0.061 for the head split, repeating the modifier split's. With no head shared, it is baseline 2.
    "baseline-5": (0.519, 0.061, 0.050, 0.055),
    "baseline-6": (0.563, 0.061, 0.346, 0.055),
    "baseline-7": (0.625, 0.517, 0.050, 0.055),
    "baseline-8": (0.652, 0.519, 0.346, 0.055),
    "smlp: modifier": (0.343, 0.250, 0.338, 0.237),
    "smlp: head": (0.547, 0.534, 0.230, 0.231),
    "smlp: addition": (0.685, 0.533, 0.392, 0.321),
    "smlp": (0.702, 0.579, 0.469, 0.380),
    "dmlp": (0.772, 0.656, 0.503, 0.410),
    "dmlp: composed + head": (0.721, 0.620, 0.449, 0.380),
    "dmlp: modifier + composed": (0.721, 0.606, 0.531, 0.419),
}
_WITH_PATHS = {
    ("tratz-fine", "path-lstm"): (0.538, 0.472, 0.448, 0.423),
    ("tratz-fine", "integrated"): (0.714, 0.613, 0.510, 0.421),
    ("tratz-coarse", "path-lstm"): (0.586, 0.548, 0.518, 0.472),
    ("tratz-coarse", "integrated"): (0.736, 0.646, 0.569, 0.475),
}
_LEXNET = {"bless": 0.893, "evalution": 0.600, "root09": 0.813, "khn": 0.985}

# By data set, kind of split and model: the figure and its source.
PUBLISHED = {
    **{
        ("tratz-fine", by, model): (f1, THESIS)
        for model, row in _TRATZ_FINE.items()
        for by, f1 in zip(_SPLITS, row, strict=True)
    },
    **{
        (name, by, model): (f1, SLIDES)
        for (name, model), row in _WITH_PATHS.items()
        for by, f1 in zip(_SPLITS, row, strict=True)
    },
    **{(name, "random", "integrated"): (f1, LEXNET) for name, f1 in _LEXNET.items()},
}
