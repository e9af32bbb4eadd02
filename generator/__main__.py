"""`python -m generator`: turns schema.json into pulumi_k8s/."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # This folder is a source root. Putting it first means that the checkout's generator runs, installed or not.
    sys.path.insert(0, str(Path(__file__).parent))
    from pulumi_k8s_generator.command import main

    sys.exit(main(checkout=Path(__file__).parent.parent))
