"""Training: fine-tuned speakers and minds. Importing this package imports no torch."""
