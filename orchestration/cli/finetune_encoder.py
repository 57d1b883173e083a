"""`minddial finetune --encoder`."""

from argparse import Namespace
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from minddial.environments import InputError, MindDialError

from .arguments import Result, task_options

if TYPE_CHECKING:
    from ..finetuning.job import Progress


def run(
    args: Namespace,
    settings: Mapping[str, object],
    progress: AbstractContextManager[Callable[["Progress"], None]],
) -> Result:
    from ..display.text import make_console, safe
    from ..finetuning.encoder import finetune_encoder

    for name in ("stage2_data", "recipe", "games", "export"):
        if getattr(args, name, None):
            raise InputError(f"--{name.replace('_', '-')} is for speakers. Leave it out here.")
    try:
        with progress as on_progress:
            result = finetune_encoder(
                args.task,
                args.data,
                args.out,
                args.encoder,
                options=task_options(args),
                on_progress=on_progress,
                **settings,
            )
    except KeyboardInterrupt:
        raise MindDialError("Interrupted. An encoder is saved only once it is trained.") from None
    if not args.json:
        losses = ", ".join(f"{loss:.3f} {stage}" for stage, loss in result["losses"].items())
        lines = (
            f"{result['steps']} steps. Held-out loss: {losses or 'no dialogue was held out'}.",
            f"Saved in {result['out']}, with a model card in its README.md. Try:",
            f"  minddial beliefs {args.task} TEST_FILE --mind {result['mind']}",
            f"  minddial play {args.task} --agent planner,mind={result['mind']}",
        )
        make_console().print(safe("\n".join(lines)), soft_wrap=True)
    return result
