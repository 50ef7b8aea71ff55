"""The gateway: one HTTP server that answers as AWS, through moto or a stand-in of its own."""
