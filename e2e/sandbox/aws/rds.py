"""Mends of moto's RDS, each named after its operation."""
