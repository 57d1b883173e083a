"""House: housemates move each other's things, and must tell each other what was missed."""
