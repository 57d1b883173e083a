"""Fine-tuning a speaker: its data, their annotation, and the job that runs both stages."""
