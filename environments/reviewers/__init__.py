"""Reviewer matching: two chairs give each paper a reviewer. The rules are in `task`."""
