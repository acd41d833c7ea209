import sys

from tfmatrix.cli.main import main

sys.exit(main())
