"""Downloads one file from the package index that pip is configured to use.

`pip download` would run an sdist's setup.py, so we borrow only pip's settings and its HTTP session.
"""

import importlib
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin, urlsplit

from tools.errors import ToolError


class _Links(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.targets: list[str] = []
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.targets += [value for name, value in attrs if tag == "a" and name == "href" and value]


def download(project: str, file: str) -> bytes:
    try:
        command = importlib.import_module("pip._internal.commands").create_command("download")
    except ImportError:
        raise ToolError(f"pip is needed to fetch {file}: run `python -m ensurepip`") from None
    options, _ = command.parse_args([])
    if options.no_index:
        raise ToolError(f"cannot fetch {file}: pip is configured to use no index")
    faults = []
    with command.main_context():
        session = command.get_default_session(options)
        for index in (options.index_url, *options.extra_index_urls):
            host = urlsplit(index).hostname  # the URL itself may hold a password
            try:
                page = session.get(f"{index.rstrip('/')}/{project}/", headers={"Accept": "text/html"})
                links = _Links(page.text).targets if page.ok else []
                link = next((to for to in links if unquote(urlsplit(to).path).rpartition("/")[2] == file), None)
                response = page if link is None else session.get(urljoin(page.url, link))
            except OSError as error:
                faults.append(f"{host}: {type(error).__name__}")
                continue
            if link and response.ok:
                return bytes(response.content)
            faults.append(f"{host} does not list it" if response.ok else f"{host} answered {response.status_code}")
    raise ToolError(f"cannot fetch {file}: {'; '.join(faults)}")
