"""The checks behind `minddial task check` that need nothing but the task."""
