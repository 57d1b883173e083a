"""Drawing and text that the terminal, the viewer and the reports share."""
