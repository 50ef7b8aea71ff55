"""Each account of the gateway has a tenant and one storage account."""

# No bucket's name starts with an underscore.
BLOB_PATH = "/_azure/"
TOKEN_PATH = "/oauth2/v2.0/token"
# Azurite takes its accounts at its start.
STORAGE_ACCOUNTS = 5000


def tenant_of(account: str) -> str:
    return f"00000000-0000-0000-0000-{account}"


def storage_account_of(account: str) -> str:
    return f"store{int(account) % STORAGE_ACCOUNTS}"
