"""People in the browser: what they are shown, their seats, and the server."""
