"""`python -m pulumi_k8s._cli`, for where the `pulumi-k8s` script is not on the path."""

import sys

from .main import main

sys.exit(main())
