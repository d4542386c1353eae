"""Capturing many pages into one folder, on this machine or on a Dask cluster."""

from intact_lab.studies.crawling.crawler import crawl
from intact_lab.studies.crawling.naming import sites_named
from intact_lab.studies.crawling.site_list import Site, read_sites

__all__ = ["Site", "crawl", "read_sites", "sites_named"]
