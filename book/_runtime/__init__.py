"""Fetch Python for the page, and serve the site. Nothing that is fetched is committed."""
