"""`minddial finetune`."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from minddial.environments import InputError, MindDialError

from .arguments import Commands, Result, add_concurrency, add_task, command, positive, task_options

if TYPE_CHECKING:
    from ..finetuning.job import Progress

# The recipe checks the values, so that a file and an option are held to the same rules.
SETTINGS = {
    "model": ("NAME", "the base model: a Hub name or a folder (default Llama-2-7b-chat)"),
    "mind": ("MIND", "annotates stage 2: bayes (the default), openai:MODEL,..."),
    "level": ("LEVEL", "none, first, second or both (the default)"),
    "share": ("PERCENT", "of the dialogues that stage 2 takes (default 3)"),
    "outcome": ("KIND", "keep success, failure or all (default auto: wins, or all negotiations)"),
    "teacher": ("SPEC", "in runs, learn only from the seats of this speaker or spec"),
    "validation": ("PERCENT", "of the scenarios to hold out (default 5)"),
    "layout": ("NAME", "of the input: paper (the default), compact or lookup"),
    "max_length": ("N", "tokens of input before the oldest turns are dropped (default 1024)"),
    "method": ("NAME", "lora (the default) or full"),
    "rank": ("N", "of LoRA (default 16)"),
    "layers": ("N", "train only the top N layers"),
    "learning_rate": ("X", "the peak rate (default 1e-4)"),
    "batch_size": ("N", "moves in a step (default 64)"),
    "group": ("UNIT", "what stays in one step: a seat's dialogue (the default) or scenario"),
    "epochs": ("N", "of each stage (default 1)"),
    "max_steps": ("N", "the most steps of each stage"),
    "stage1_steps": ("N", "the most steps of stage 1; 0 skips it"),
    "stage2_steps": ("N", "the most steps of stage 2; 0 skips it"),
    "seed": ("N", "of the sample, the order and new weights (default 0)"),
    "device": ("NAME", "cpu, cuda or cuda:N (default: CUDA when present)"),
    "dtype": ("NAME", "float32 (the default on a CPU), bfloat16 or float16"),
}


def add(commands: Commands) -> None:
    parser = command(commands, "finetune", "train a speaker on dialogues, or resume that", run)
    add_task(parser)
    add = parser.add_argument
    many: dict[str, Any] = {"action": "append", "default": [], "metavar": "RUN_OR_FILE"}
    add("--data", required=True, help="a run or a corpus file; may be repeated", **many)
    add("--stage2-data", help="other dialogues for stage 2; may be repeated", **many)
    add("--out", required=True, metavar="DIR", help="the model's folder, to seat as hf:DIR")
    add("--recipe", metavar="FILE.toml", help="settings; options take their place")
    add("--games", type=positive, default=0, metavar="N", help="self-play for the model card")
    add("--export", action="store_true", help="write the examples as chat JSONL; train nothing")
    add("--encoder", metavar="MODEL", help="train this text encoder as a mind, and no speaker")
    add_concurrency(parser)
    settings = parser.add_argument_group("settings of the recipe")
    for name, (metavar, words) in SETTINGS.items():
        settings.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=words)


def run(args: Namespace) -> Result:
    from ..display.text import make_console, safe
    from ..finetuning.api import finetune
    from ..finetuning.encoder import finetune_encoder

    given = {name: value for name in SETTINGS if (value := getattr(args, name)) is not None}
    for name in ("stage2_data", "recipe", "games", "export"):
        if args.encoder is None:
            given[name] = getattr(args, name)
        elif getattr(args, name):
            raise InputError(f"--{name.replace('_', '-')} is for speakers. Leave it out here.")
    if args.encoder is None:
        train: Callable[..., dict[str, Any]] = partial(finetune, concurrency=args.concurrency)
        describe, interrupted = _about_speaker, "Run the same command again to go on."
    else:
        train = partial(finetune_encoder, encoder=args.encoder)
        describe, interrupted = _about_encoder, "An encoder is saved only once it is trained."
    try:
        with _progress() as on_progress:
            given |= {"options": task_options(args), "on_progress": on_progress}
            result = train(args.task, args.data, args.out, **given)
    except KeyboardInterrupt:
        raise MindDialError(f"Interrupted. {interrupted}") from None
    if not args.json:
        make_console().print(safe("\n".join(describe(result, args.task))), soft_wrap=True)
    return result


@contextmanager
def _progress() -> Iterator[Callable[["Progress"], None]]:
    from rich import progress as bars

    from ..display.text import is_plain, make_console, printable, safe

    console = make_console(stderr=True)
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(bar_width=20),
        bars.TaskProgressColumn("{task.completed}/{task.total}"),
        bars.TimeRemainingColumn(),
        bars.TextColumn("{task.fields[note]}", markup=False),
    )
    plain, phase = is_plain(console), ""

    def show(now: "Progress") -> None:
        nonlocal phase
        if plain:
            if not now.total:
                console.print(safe(now.phase), soft_wrap=True)
            elif now.done * 20 // now.total > (now.done - 1) * 20 // now.total:
                console.print(safe(f"{now.phase}  {now.done}/{now.total}  {now.note}".strip()))
            return
        if now.phase != phase:
            for task in display.task_ids:
                display.remove_task(task)
            phase = now.phase
            display.add_task(printable(phase), total=now.total, completed=now.done, note="")
        display.update(display.task_ids[0], completed=now.done, note=now.note)

    with bars.Progress(
        *columns, console=console, transient=True, disable=plain, speed_estimate_period=300
    ) as display:
        yield show


def _about_speaker(result: dict[str, Any], task: str) -> Iterator[str]:
    yield from (f"Wrote {path}" for path in result.get("files", ()))
    for stage in result.get("stages", ()):
        losses = stage["losses"]
        line = f"Stage {stage['number']}: {len(losses['training'])} steps, {losses['moves']} moves"
        if measured := list(losses["validation"].values()):
            line += f", validation loss {measured[0]:.3f} to {measured[-1]:.3f}"
        yield line
    for part in (result, *result.get("stages", ())):
        if unreadable := part.get("unreadable_beliefs"):
            yield f"{unreadable} of the mind's {part['beliefs']} beliefs were unreadable."
    if "stages" in result:
        yield f"Saved in {result['out']}, with the results in its README.md. Try:"
        yield f"  minddial play {task} --agent hf:{result['out']}"


def _about_encoder(result: dict[str, Any], task: str) -> Iterator[str]:
    losses = ", ".join(f"{loss:.3f} {stage}" for stage, loss in result["losses"].items())
    yield f"{result['steps']} steps. Held-out loss: {losses or 'no dialogue was held out'}."
    yield f"Saved in {result['out']}, with a model card in its README.md. Try:"
    yield f"  minddial beliefs {task} TEST_FILE --mind {result['mind']}"
    yield f"  minddial play {task} --agent planner,mind={result['mind']}"
