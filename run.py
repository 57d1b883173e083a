"""The command line, from a checkout: `python run.py play casino`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # With this folder on the path, `agents/` would shadow the openai-agents package.
    here = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != here]
    try:
        from minddial.orchestration.cli import main
    except ModuleNotFoundError:
        sys.exit(f"MindDial is not installed for this Python. Run: pip install -e {here}")
    sys.exit(main())
