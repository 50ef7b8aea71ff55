"""The benchmark: Windlass, a peer and a bare floor, against the same emulators."""
