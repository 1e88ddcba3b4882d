"""The settings for incoming requests: their rates, and the proxies that may speak for clients."""

from ipaddress import IPv6Address, ip_address

from pydantic import Field, IPvAnyNetwork

from linkedtv.settings import Section


class RateSettings(Section):
    requests_per_minute: int = Field(
        30_000, gt=0, description="For each viewer, each other token, and each address without a token"
    )
    server_requests_per_minute: int = Field(3_000_000, gt=0, description="For each player or admin token")


class ProxySettings(Section):
    trusted_proxies: tuple[IPvAnyNetwork, ...] = Field(
        (), description="The addresses or networks whose `X-Forwarded-For`, `-Proto` and `-Host` are believed"
    )

    def trusts(self, peer: str) -> bool:
        try:
            address = ip_address(peer)
        except ValueError:
            return False
        # A server that listens on :: sees IPv4 peers in this form.
        if isinstance(address, IPv6Address) and address.ipv4_mapped:
            address = address.ipv4_mapped
        return any(address in network for network in self.trusted_proxies)
