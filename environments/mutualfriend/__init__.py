"""MutualFriend: find the one friend whom both players know."""
