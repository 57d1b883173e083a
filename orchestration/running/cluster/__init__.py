"""Playing a run's games on a Ray cluster. Ray is imported only once it is used.

What workers print goes to Ray's own logs, under `ray/session_latest/logs` in the temporary folder.
A `py:` agent runs on a worker and needs its keys there. Other keys are needed only by the driver.
"""
