"""The model card of a fine-tuned speaker."""

from pathlib import Path

from jinja2 import Environment, StrictUndefined

from .manifest import SpeakerManifest


def write_card(manifest: SpeakerManifest) -> str:
    source = Path(__file__).with_name("card.jinja").read_text(encoding="utf-8")
    environment = Environment(undefined=StrictUndefined, trim_blocks=True)
    base = manifest.stages[0].recipe.model
    recipes = [stage.recipe.model_dump(mode="json", exclude={"model"}) for stage in manifest.stages]
    return environment.from_string(source).render(
        manifest=manifest,
        base=Path(base).name if Path(base).is_absolute() else base,
        settings={
            name: [recipe[name] for recipe in recipes]
            for name in recipes[0]
            if any(recipe[name] is not None for recipe in recipes)
        },
        figures={
            name: value
            for name, value in (manifest.self_play or {}).items()
            if not isinstance(value, dict)
        },
        baselines=(manifest.self_play or {}).get("baselines", {}),
    )
