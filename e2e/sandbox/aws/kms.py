"""Mends of moto's KMS, each named after its operation."""
