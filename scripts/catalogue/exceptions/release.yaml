- reason: The permalink redirects to the latest release's own route. A suffix only leads on to a part of it.
  findings: [release.get_latest optional suffix_path, release.get_latest reply]
