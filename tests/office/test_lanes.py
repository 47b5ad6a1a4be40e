import pytest
from django.urls import resolve

from lottery.web.lanes import EXPORTS, REPORTS, STAFF, lane_of

API, PAGES = "/api/v1/lotteries/legion/", "/staff/legion/books/"


@pytest.mark.parametrize(
    ("method", "path", "lane"),
    [
        *(("GET", f"{edge}export.zip", EXPORTS) for edge in (API, PAGES)),
        *(("GET", f"{edge}tables/sales.csv", REPORTS) for edge in (API, PAGES)),
        ("GET", f"{API}reports/draft.pdf", REPORTS),
        ("GET", f"{API}reports/1/report.xlsx", REPORTS),
        ("GET", f"{API}audit/now/", REPORTS),
        ("POST", f"{API}history/", REPORTS),
        ("POST", f"{PAGES}audit/", REPORTS),
        ("GET", f"{PAGES}audit/", STAFF),
    ],
)
def test_long_work_keeps_out_of_the_way_of_other_staff(method, path, lane):
    assert lane_of(resolve(path).func, method) is lane
