"""The `encoder:` mind: a fine-tuned text encoder that reads for a task's own inference."""
