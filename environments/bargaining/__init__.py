"""What two-seat negotiations over counted items share: splits, scores, reading and trading."""
