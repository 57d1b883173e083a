"""Results from the literature, and the official corpus files."""

from .. import Download, Level, Published

# Success, turns and success per turn, at the levels none, first, second and both.
_MINDDIAL = {
    "LLaMA-2-7B, fine-tuned": (
        (24.67, 9.09, 2.71), (28.33, 7.92, 3.58), (29.33, 8.33, 3.52), (28.33, 8.87, 3.20),
    ),
    "LLaMA-2-13B, fine-tuned": (
        (36.33, 6.64, 5.47), (42.00, 8.66, 4.85), (39.33, 7.70, 5.11), (44.67, 8.85, 5.05),
    ),
    "GPT-3.5": (
        (10.67, 5.74, 1.86), (18.33, 5.91, 3.10), (12.33, 5.91, 2.09), (24.33, 6.04, 4.03),
    ),
    "GPT-4": (
        (75.00, 9.72, 7.71), (75.00, 9.41, 7.97), (69.67, 8.84, 7.88), (76.00, 8.88, 8.56),
    ),
}  # fmt: skip
# Success, and success per turn.
_HE = {"People": (82, 7), "Rule-based": (90, 5), "DynoNet": (96, 6)}

PUBLISHED = (
    *(
        Published(
            label,
            "Qiu et al., MindDial",
            {"success": success, "turns": turns, "success_per_turn": per_turn},
            level.value,
        )
        for label, by_level in _MINDDIAL.items()
        for level, (success, turns, per_turn) in zip(Level, by_level, strict=True)
    ),
    *(
        Published(
            label,
            "He et al. 2017, repeated guesses allowed",
            {"success": success, "success_per_turn": per_turn},
        )
        for label, (success, per_turn) in _HE.items()
    ),
)

_BUNDLE = "https://worksheets.codalab.org/rest/bundles/0x09c73c9db1134621bcc827689c6c3c61"
DOWNLOADS = tuple(
    Download(name, f"{_BUNDLE}/contents/blob/{name}", sha256)
    for name, sha256 in (
        ("train.json", "578399bf9339851628bf8b0d96df5386805d87fe9c801c424cd8bd3d476c63e3"),
        ("dev.json", "37af10108b353b5508747009a3ecb6bd5203ce66f9d9599b4322b248853aabf7"),
        ("test.json", "f8c1117fe9b024554d517da2101d978196d7e28c85ef6683881a39e2e5eb6e3b"),
    )
)
