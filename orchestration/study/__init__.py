"""Human studies: their files, their participants, and their reports."""
