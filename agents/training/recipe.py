"""The settings of a fine-tuning job. The defaults are the paper's, where it gives them."""

from collections.abc import Mapping
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from minddial.environments import InputError, Level
from minddial.environments.errors import unknown_name

from .layout import Layout

_CHOICES = ("level", "layout", "outcome", "method", "group", "device", "dtype")


class TrainingSettings(BaseModel):
    """Settings that may come from a file, from options or from keywords."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def of(cls, *layers: Mapping[str, object]) -> Self:
        """Checks the settings, of which later ones win. Raises `InputError`."""
        values = {}
        for given, value in (item for settings in layers for item in settings.items()):
            name = given.strip().lower().replace("-", "_")
            if name not in cls.model_fields:
                raise unknown_name("setting", given, cls.model_fields)
            is_choice = name in _CHOICES
            values[name] = value.strip().lower() if is_choice and isinstance(value, str) else value
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(
                f"The setting {problem['loc'][0]} cannot be '{str(problem['input'])[:60]}'. "
                f"{problem['msg']}."
            ) from None


class Recipe(TrainingSettings):
    """Each field is a key of a recipe file, and an option of `minddial finetune`."""

    model: str = "meta-llama/Llama-2-7b-chat-hf"
    mind: str | None = None
    """By default `bayes`, or `mentions` for a task that has none."""
    level: Level = Level.BOTH
    layout: Layout = "paper"
    share: float = Field(default=3, gt=0, le=100)
    outcome: Literal["auto", "success", "failure", "all"] = "auto"
    teacher: str | None = None
    validation: float = Field(default=5, ge=0, lt=100)
    method: Literal["lora", "full"] = "lora"
    rank: int = Field(default=16, ge=1)
    layers: int | None = Field(default=None, ge=1)
    learning_rate: float = Field(default=1e-4, gt=0)
    batch_size: int = Field(default=64, ge=1)
    group: Literal["dialogue", "scenario"] = "dialogue"
    epochs: int = Field(default=1, ge=1)
    max_steps: int | None = Field(default=None, ge=1)
    stage1_steps: int | None = Field(default=None, ge=0)
    stage2_steps: int | None = Field(default=None, ge=0)
    max_length: int = Field(default=1024, ge=16)
    seed: int = 0
    device: str | None = None
    dtype: Literal["float32", "bfloat16", "float16"] | None = None

    def step_limit(self, stage: int) -> int | None:
        limits = (self.max_steps, self.stage1_steps if stage == 1 else self.stage2_steps)
        return min((limit for limit in limits if limit is not None), default=None)
