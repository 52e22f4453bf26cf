"""A logged-in user of Odoo, calling the routes that the web client calls."""

from typing import Any

import httpx


class OdooError(Exception):
    """Odoo refused a call. `kind` names its exception, such as `odoo.exceptions.AccessError`."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Session:
    """`session(model, method, *args, **kwargs)` calls a method, with record ids as the first argument if any."""

    def __init__(self, url: str, database: str, login: str, password: str, timeout: float = 120) -> None:
        # Without keep-alive a session holds no socket between calls, so it needs no closing.
        limits = httpx.Limits(max_keepalive_connections=0)
        self._client = httpx.Client(base_url=url, timeout=timeout, limits=limits, trust_env=False)
        self.uid: int = self.post("/web/session/authenticate", db=database, login=login, password=password)["uid"]

    def __call__(self, model: str, method: str, /, *args: Any, **kwargs: Any) -> Any:
        return self.post("/web/dataset/call_kw", model=model, method=method, args=args, kwargs=kwargs)

    def ref(self, xmlid: str) -> int:
        return int(self("ir.model.data", "check_object_reference", *xmlid.split("."))[1])

    def post(self, route: str, **params: Any) -> Any:
        reply = self._client.post(route, json={"jsonrpc": "2.0", "params": params}).raise_for_status().json()
        if error := reply.get("error"):
            raise OdooError(error["data"]["name"], error["data"]["message"])
        return reply.get("result")
