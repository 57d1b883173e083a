"""Writing prompts: templates, transcripts and the grammars of answers."""
