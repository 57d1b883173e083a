"""CaSiNo: two campers split food, water and firewood. The rules are in `task`."""
