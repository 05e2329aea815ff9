"""The names under which other devices reach this machine."""

import socket
from ipaddress import ip_address

import ifaddr

EVERYWHERE = "0.0.0.0"
# Adapters that lead to containers and virtual machines, not to the warehouse's network.
VIRTUAL = ("docker", "br-", "veth", "virbr", "vboxnet", "vmnet", "hyper-v", "virtualbox", "vmware")


def reachable_names(host: str) -> list[str]:
    """Return the names of a server that listens on `host`, as they stand in a URL, likeliest first."""
    name = socket.gethostname().lower()
    own = [name, f"{name}.local"]
    if host in (EVERYWHERE, "::"):
        return [*_network_addresses(), *own]
    return [f"[{host}]" if ":" in host else host, *own]


def is_local(host: str) -> bool:
    return host in ("localhost", "::1") or host.startswith("127.")


def _network_addresses() -> list[str]:
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: adapter.nice_name.lower().startswith(VIRTUAL))
    addresses = [ip_address(str(ip.ip)) for adapter in adapters for ip in adapter.ips if ip.is_IPv4]
    return [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]
