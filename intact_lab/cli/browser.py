def install_browser() -> None:
    """Find a Chromium, or install one, and print its path."""
    from intact_lab.browser.executable import ensure_chromium

    print(ensure_chromium())
