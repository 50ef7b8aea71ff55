"""The emulated Azure: Azurite, behind the gateway's own sign-in, records and faults."""
