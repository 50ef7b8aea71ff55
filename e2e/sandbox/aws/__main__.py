"""python -m sandbox.aws PORT"""

import sys

from sandbox.aws.server import Server

Server(int(sys.argv[1])).serve_forever()
