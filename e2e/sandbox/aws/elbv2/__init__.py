"""ELBv2, in place of moto's. Every handler finishes its checks before it changes anything."""
