"""Deal or No Deal: two players split books, hats and balls. The rules are in `task`."""
