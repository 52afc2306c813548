import re

import pytest
import yaml
from django.core.exceptions import ImproperlyConfigured

from predprey_site.backends import redis_url
from tests.support.processes import ROOT


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("redis://host:port/0", "must look like"),
        ("redis://host/name", "must look like"),
        ("redis://host/0?timeout=1", "the option timeout"),
        ("redis://host/0?ssl_ca_certs=ca.pem", "must begin with rediss://"),
        ("rediss://host/0?ssl_cert_reqs=require", "required or none, not 'require'"),
        ("rediss://host/0?ssl_ca_certs=/no/such.pem", "/no/such.pem cannot be read"),
        (f"rediss://host/0?ssl_ca_certs={__file__}", "must name a PEM file"),
    ],
)
def test_a_redis_url_that_would_not_be_checked_as_meant_is_refused(url, reason):
    with pytest.raises(ImproperlyConfigured, match=reason):
        redis_url(url)


def test_compose_passes_on_every_documented_variable():
    tables = "".join((ROOT / "docs" / name).read_text() for name in ("deployment.md", "sharing.md"))
    documented = set(re.findall(r"^\| `([A-Z_]+)` \|", tables, re.MULTILINE))
    assert {"FORWARDED_ALLOW_IPS", "PREDPREY_LEASE_SECONDS"} <= documented
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    for name in ("server", "worker"):
        # The image itself sets the data folder, to its volume.
        assert documented - services[name]["environment"].keys() == {"PREDPREY_DATA_DIR"}
