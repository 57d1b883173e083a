"""Results from the literature, to show beside ours."""

from .. import Published

_PAPER = "Qiu et al., MindDial"
_METRICS = ("sum_all", "agreed", "pareto", "sum_agreed")
_LEVELS = ("none", "first", "second", "both")
_TABLE = {
    "LLaMA-2-7B, fine-tuned": (
        (15.28, 24, 12, 32.83),
        (26.42, 68, 20, 34.15),
        (25.12, 56, 24, 35.83),
        (25.66, 62, 26, 35.26),
    ),
    "LLaMA-2-13B, fine-tuned": (
        (28.06, 70, 24, 35.80),
        (34.16, 92, 38, 36.26),
        (31.52, 82, 30, 36.25),
        (34.68, 92, 40, 36.82),
    ),
    "GPT-3.5": (
        (29.26, 80, 18, 33.95),
        (33.18, 90, 22, 35.64),
        (33.58, 92, 22, 35.63),
        (32.26, 86, 26, 35.77),
    ),
    "GPT-4": (
        (33.74, 94, 8, 35.26),
        (33.22, 90, 14, 35.80),
        (33.96, 92, 12, 35.56),
        (35.00, 96, 20, 36.04),
    ),
}

PUBLISHED = (
    *(
        Published(model, _PAPER, dict(zip(_METRICS, figures, strict=True)), level)
        for model, rows in _TABLE.items()
        for level, figures in zip(_LEVELS, rows, strict=True)
    ),
    Published(
        "People",
        "Chawla et al. 2021, test split",
        {"sum_all": 37.83, "agreed": 99, "pareto": 69},
    ),
)
