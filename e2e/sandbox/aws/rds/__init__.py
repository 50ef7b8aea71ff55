"""Mends of moto's RDS, each named after its operation.

moto holds every resource and writes every reply. It applies each change at once and refuses
little, so the mends add time and AWS's refusals. Each names its source: "the API reference" is the
text in botocore's model of RDS, and "the recordings" are databases as real AWS has shown them.
"""

from sandbox.aws.rds import creation, deletion, groups, modification, reads

MODULES = [creation, deletion, groups, modification, reads]
