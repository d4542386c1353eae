import pytest

from intact_lab.gentree import host_of, site_of
from intact_lab.gentree.sites import URL_LIMIT, resolve


@pytest.mark.parametrize(
    ("given", "site"),
    [
        ("https://www.Shop.Example./a?b#c", "shop.example"),
        ("a.b.shop.co.uk:8443", "shop.co.uk"),
        ("https://stripe.com@evil.test/", "evil.test"),
        ("https://evil.test\\@stripe.com/", "evil.test"),
        ("https://stripe.com.evil.test/", "evil.test"),
        ("https://alice.github.io/", "alice.github.io"),
        ("www.BÜCHER.de", "xn--bcher-kva.de"),
        ("www.shop.公司.cn", "shop.xn--55qx5d.cn"),
        ("http://0x7f.1:8000/", "127.0.0.1"),
        ("http://[::1]:8000/", "[::1]"),
        ("localhost:8000", "localhost"),
        ("blob:https://a.shop.example/1234", "shop.example"),
        ("https://s3.amazonaws.com/bucket/a.js", "s3.amazonaws.com"),
        *((no_site, None) for no_site in ("com", "co.uk", "github.io", "", ".shop.example", "a b", "\ud800")),
        *(
            (url, None)
            for url in ("about:blank", "mailto:a@shop.example", "data:,a", "file:///a", "blob:null/1")
        ),
    ],
)
def test_sites_compare_as_in_a_browser(given, site):
    assert site_of(given) == site


def test_a_host_keeps_its_subdomains():
    assert host_of("https://me:pw@WWW.shop.example.:8080/") == "www.shop.example"


def test_padding_cannot_push_the_host_out_of_a_long_url():
    url = resolve("https://shop.example/", f"https://shop.example:{'a' * 9000}@evil.test/{'b' * 9000}")
    assert (site_of(url), len(url)) == ("evil.test", URL_LIMIT)
