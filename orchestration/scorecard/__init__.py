"""One scorecard for a model: `minddial eval tom`."""
