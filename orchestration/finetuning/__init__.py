"""Fine-tuning a speaker: its data, their annotation, and the job that runs both stages."""

from .job import Progress

__all__ = ["Progress"]
