"""Messages for whoever runs the server. No visitor sees them."""

import sys

from ..display.text import printable
from ..records.secrets import without_keys


def tell(words: str) -> None:
    print(printable(without_keys(words)), file=sys.stderr, flush=True)
