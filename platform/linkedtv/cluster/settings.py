"""Where the graph, the accounts and the stream of events live, if not in the data folder."""

from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, StringConstraints, model_validator

from linkedtv.settings import Section

_Address = Annotated[str, StringConstraints(pattern=r"^https?://[^\s@/]+(/\S*)?$")]


class StoreAddress(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    query: _Address
    update: _Address | None = None
    """Without it, updates go to the same address as queries."""
    user: str | None = None
    password: SecretStr = SecretStr("")
    auth: Literal["basic", "digest"] = "basic"

    @model_validator(mode="before")
    @classmethod
    def _from_address(cls, given: object) -> object:
        return {"query": given} if isinstance(given, str) else given


class ClusterSettings(Section):
    stores: list[StoreAddress] = Field(
        [], description="SPARQL servers that hold the graph in place of the embedded store; see cluster.md"
    )
    accounts_url: SecretStr | None = Field(
        None, description="A postgresql:// address for the accounts, so that several processes can serve"
    )
    nats_urls: list[SecretStr] = Field(
        [], description="The nats:// address of each NATS node, so that events go to `linkedtv worker`"
    )
    profile_seconds: float = Field(
        3,
        ge=0,
        le=86_400,
        description="With outside stores: how long after a change a profile is stored for analysts",
    )

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if len({store.query for store in self.stores}) < len(self.stores):
            raise ValueError("stores: one address is listed twice")
        if self.accounts_url and not self.stores:
            raise ValueError("accounts_url: needs `stores` too, as processes cannot share the embedded store")
        if self.accounts_url and _scheme(self.accounts_url) not in ("postgresql", "postgres"):
            raise ValueError("accounts_url: must begin with postgresql://")
        if self.nats_urls and not self.accounts_url:
            raise ValueError("nats_urls: needs `accounts_url` too, as workers cannot share the SQLite file")
        if any(_scheme(url) not in ("nats", "tls") for url in self.nats_urls):
            raise ValueError("nats_urls: each must begin with nats:// or tls://")
        return self


def _scheme(url: SecretStr) -> str:
    return urlsplit(url.get_secret_value()).scheme
