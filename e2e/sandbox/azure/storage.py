"""A test's own view of an account's part of Azure. It shares no code with the product."""

import json
from xml.etree import ElementTree

import requests

from sandbox.azure.entra import token_for
from sandbox.azure.names import BLOB_PATH, storage_account_of, tenant_of
from sandbox.clients import Key
from sandbox.control import Control
from sandbox.process import loopback_session
from sandbox.records import Json

_METADATA = "x-ms-meta-"


class Storage:
    def __init__(self, control: Control, account: str, key: Key, own_key: Key):
        self.name, self.tenant = storage_account_of(account), tenant_of(account)
        principal = {"tenantId": self.tenant, "clientId": key.id, "clientSecret": key.secret}
        self.credentials = json.dumps(principal)
        front = control("start_azure")
        self.certificate_file: str = front["certificate_file"]
        # A ProviderConfig's `spec.endpoint`.
        self.endpoint: Json = self.endpoint_at(front["url"]) | {"caBundle": front["authority"]}
        self._url, self._session = f"{control.url}{BLOB_PATH}{self.name}", loopback_session()
        self._session.headers["Authorization"] = f"Bearer {token_for(account, own_key.id)}"
        self._session.headers["x-ms-version"] = "2025-01-05"

    @staticmethod
    def endpoint_at(url: str) -> Json:
        return {"url": f"{url}{BLOB_PATH}{{account}}", "authorityHost": url}

    def call(
        self, method: str, target: str, headers: Json | None = None, body: str = ""
    ) -> requests.Response:
        url = f"{self._url}/{target}"
        reply = self._session.request(method, url, headers=headers, data=body, timeout=60)
        reply.raise_for_status()
        return reply

    def containers(self) -> list[str]:
        listed = ElementTree.fromstring(self.call("GET", "?comp=list").content)
        return sorted(each.text or "" for each in listed.findall("Containers/Container/Name"))

    def metadata(self, container: str) -> dict[str, str]:
        headers = self.call("GET", f"{container}?restype=container").headers.lower_items()
        return {k.removeprefix(_METADATA): v for k, v in headers if k.startswith(_METADATA)}

    def set_metadata(self, container: str, metadata: dict[str, str]) -> None:
        headers = {_METADATA + name: value for name, value in metadata.items()}
        self.call("PUT", f"{container}?restype=container&comp=metadata", headers)

    def access(self, container: str) -> str | None:
        headers = self.call("GET", f"{container}?restype=container").headers
        return headers.get("x-ms-blob-public-access")

    def set_access(self, container: str, access: str | None, policies: str = "") -> None:
        headers = {"x-ms-blob-public-access": access, "Content-Type": "application/xml"}
        body = f"<SignedIdentifiers>{policies}</SignedIdentifiers>"
        self.call("PUT", f"{container}?restype=container&comp=acl", headers, body)

    def put_blob(self, container: str, name: str) -> None:
        self.call("PUT", f"{container}/{name}", {"x-ms-blob-type": "BlockBlob"}, "data")
