"""The rules that negotiations share: splits of a stock, their scores, and marks for a mind."""
