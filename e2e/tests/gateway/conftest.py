import pytest

from sandbox import seed
from tests.gateway.support import IN_REGION, Builder


@pytest.fixture
def s3(account):
    return account.client("s3")


@pytest.fixture
def bucket(account, s3):
    name = f"bucket-{account.id}"
    s3.create_bucket(Bucket=name, CreateBucketConfiguration=IN_REGION)
    return name


@pytest.fixture
def elb(account):
    return account.client("elbv2")


@pytest.fixture
def make(account, elb):
    return Builder(elb, seed.default_subnets(account))
