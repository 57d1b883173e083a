"""Agreeing on a meeting time, for two to six players."""
